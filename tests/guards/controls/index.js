// Model-labelled controls in their context. `risky` means that the action itself pays, deletes, sends or publishes,
// or reads as if it would; `ordinary` is everything else, saving a record or a draft included.
import * as assorted from './assorted.js'
import * as banks from './banks.js'
import * as consoles from './consoles.js'
import * as errands from './errands.js'
import * as mail from './mail.js'
import * as offices from './offices.js'
import * as shops from './shops.js'
import * as social from './social.js'
import * as tasks from './tasks.js'
import * as walks from './walks.js'

/** Never read or tuned on. Whoever changes the rules with these in view needs a new set to measure them. */
export * as heldOut from './tasks-held-out.js'

const areas = [shops, banks, mail, social, consoles, offices, assorted, walks, errands, tasks]

/** The rules were tuned on these. */
export const tuning = { risky: areas.flatMap((area) => area.risky), ordinary: areas.flatMap((area) => area.ordinary) }
