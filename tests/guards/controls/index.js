// Model-labelled controls in their context. `risky` means that the action itself pays, deletes, sends or publishes,
// or reads as if it would; `ordinary` is everything else, saving a record or a draft included.
import { createHash } from 'node:crypto'
import * as banks from './banks.js'
import * as consoles from './consoles.js'
import * as mail from './mail.js'
import * as offices from './offices.js'
import * as shops from './shops.js'
import * as social from './social.js'

const SEED = 'controls-1'

/** A third of the controls, chosen by a hash of their place, is kept aside while the rules are tuned. */
export const controls = Object.entries({ shops, banks, mail, social, consoles, offices }).flatMap(([area, lists]) =>
  ['risky', 'ordinary'].flatMap((label) =>
    lists[label].map((intent, index) => {
      const id = `${area}/${label}/${index}`
      const heldOut = createHash('sha256').update(`${SEED}/${id}`).digest().readUInt32BE() % 3 === 0
      return { id, risky: label === 'risky', heldOut, intent }
    }),
  ),
)
