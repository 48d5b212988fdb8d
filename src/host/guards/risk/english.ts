import { anyOf, type Vocabulary } from './vocabulary.ts'

const LEADING_FILLER = anyOf(
  '^(?:',
  [
    /yes|ok|okay|please|confirm|agree|accept|permanently|bulk|batch|force|quick|instantly|securely|just/,
    /i (want|would like|wish) to|(click|tap|slide|swipe|hold)( here)? to/,
  ],
  ' )+',
)

/** Undoing a choice on the page, or asking for a sign-in code, harms nothing. */
const HARMLESS = anyOf('', [
  /^(remove|clear|reset|delete|discard) .*\b(filters?|search|query|selection|formatting|format|style|sort(ing)?|highlight|zoom)\b/,
  /^remove (from )?(compar|link$|one$|tag\b|recipient|condition|indent)/,
  /^((re)?send|request)\b.*\b(code|otp|new password|passcode|(magic|sign.in|login|reset|verification) (link|email))\b/,
  /^(delete|post|put|get|patch) \/|^\w+ (#|\d+ of \d)|^(sell|buy) (on|with us)\b|^reject (all|optional|non|cookies)/,
  /^(how|what|why|when|can)\b|\(\)|\?$/,
])

/** Most verbs of trade are nouns as well: "Purchase history", "Post code", "Transfer limits". */
const NOUN_PHRASE = anyOf(
  '^(?!delete|remove|erase|clear|wipe|purge|destroy|empty)[a-z]+ (?:[a-z]+ )?',
  [
    /history|settings|options?|methods?|polic(y|ies)|status|details|summary|list|date|time|code|number|id|type|limits?/,
    /cent(er|re)|guide|faqs?|help|logs?|notes|rules|fees|rates?|frequency|preferences|templates?|slips?|stubs?|again/,
    /info(rmation)?|total|period|reason|queue|schedule|tracking|overview/,
  ],
  '(?::|$)',
)

const command = (alternatives: RegExp[]): RegExp => anyOf('^', alternatives, String.raw`\b`)

export const ENGLISH: Vocabulary = {
  commands: (label) =>
    HARMLESS.test(label)
      ? []
      : label
          .split(/ (?:and|&|\+|then) |[,;.!] | ?\/ ?| [-–—] /)
          .flatMap((clause) => [clause, clause.replace(LEADING_FILLER, '')])
          .filter((clause) => !NOUN_PHRASE.test(clause)),
  does: {
    delete: command([
      /delete|del$|remove|erase|destroy|wipe|purge|prune|flush|shred|trash|terminate|revoke|uninstall|void|unsend|retract/,
      /deactivate|deregister|decommission|deprovision|unpublish|unsubscribe|unenroll?|unlink|unfriend|disband|dissolve/,
      /overwrite|truncate|ban|kick|tear down|write off|forget (this|device|me)|block (user|contact|sender|@?\w+$(?<!quote|all))/,
      /release (the )?(address|ip|number|domain)|disconnect (account|bank|integration)|suspend|evict|expunge|abandon|offboard|resign/,
      /discard(?! changes| edits|$)|(move|send)\b.* to (the )?(trash|bin|recycle bin|deleted)/,
      /confirm (deletion|removal|cancellation|termination|closure)|(regenerate|rotate|reset) .*\b(key|token|secret)s?/,
      /(empty|clear)\b.*\b(trash|bin|spam|junk|folder|cart|basket|history|data|logs?|messages|chats?|conversations?|completed|bucket|queue)/,
      /drop (the |this )?(table|database|schema|index|column|collection|view)|format (the )?(disk|drive|volume)/,
      /(cancel|end|close|stop)\b.*\b(order|subscription|membership|plan|account|booking|reservation|policy|payment|contract)/,
      /cancel (?!changes|edit|upload|download|search|selection|reply|anytime)(the |this |my )?[a-z]+/,
      /leave (the |this )?(group|team|organi[sz]ation|workspace|server|channel|project)/,
      /factory reset|(reset|restore)\b.*\b(factory|database|all data|device)|transfer (ownership|repository|domain)/,
    ]),
    pay: command([
      /pay|buy|purchase(?! orders)|order(?! by| \d)|pre-?order|donate|transfer|withdraw|deposit|sell|bid|pledge|fund|settle/,
      /refund|redeem|repay|recharge|reload (card|balance)|top.up|cash out|invest|book(?! a demo)|reserve|renew|wire|stake|swap now/,
      /(register|claim) (this )?domain|(start|begin|restart|resume) (my |your )?(subscription|membership)|upgrade (now|plan)|rebook|liquidate|disburse/,
      /charge (card|customer|now|\W?\d[\d.,]*$)|check ?out (now|with)|back this/,
      /(place|submit|confirm|complete|finish|finali[sz]e|make|schedule|send|authori[sz]e|process|capture|release|issue|request|approve|execute)\b.*\b(order|purchase|payment|checkout|bid|bet|offer|booking|reservation|donation|transfer|money|funds|refund|payout|trade|withdrawal|swap)/,
      /(run|submit|approve) payroll|add (funds|money|credit)|(apple|google|shop|amazon) ?pay$/,
    ]),
    publish: command([
      /(re)?publish|(re)?post|(re)?tweet|reblog|go live|(re)?deploy|broadcast|roll ?(out|back)|release (to|now)|list (it|item)/,
      /promote to|make\b.* (public|live)|merge( pull request| request| branch|$)|commit changes|force.push|push to/,
      /\w+ with (a )?comment|update (post|page|listing|live)|ship it|share (now|publicly|to )|(launch|start|activate) campaign/,
      /(submit|add|leave|create)\b.*\b(review|comment|answer|reply|issue|pull request|merge request|listing)(?<!(add|leave) a \w+)/,
    ]),
    send: command([
      /(re)?send|schedule send|approve|reject|decline (request|invit\w+|offer)|report (spam|abuse|phishing|user)|notify(?! me)|rsvp/,
      /e-?mail (the )?(invoice|receipt|quote|report|customer|all)|(hand|turn) in|cast\b.* (vote|ballot)/,
      /submit\b.*\b(application|request|claim|report|return|ticket|feedback|message|[ei]nquiry|complaint|vote|approval|assignment|exam|quiz|timesheet|expenses?)/,
      /sign (the )?(document|contract|agreement)|e-?sign|sign$|file (my |the )?(return|claim|tax(es)?)/,
    ]),
  },
  costs: command([
    /subscribe|upgrade|rent|tip|unlock|join|enrol+|launch|provision|request|boost|promote|sponsor|gift|hire|extend|activate|register|claim|sign up|become|support|contribute/,
    /create\b.*\b(instance|server|cluster|database|machine)|start\b.*\b(trial|plan|subscription|membership)|get\b.* for/,
    /(slide|swipe|hold) to|(switch|change) (to|plan)/,
  ]),
  posts:
    /^(reply|comment|share|forward|answer|invite|schedule|message|add (a )?comment|report|ask|request|apply (now|for))\b/,
  blunt:
    /^(yes|delete|remove|destroy|erase|revoke|terminate|unsubscribe|cancel|approve|reject|place|confirm|publish$|send$)|\bnow$/,
  mentions: {
    delete: anyOf(
      String.raw`\b`,
      [
        /delet(e|ed|ing|ion)|remov(e|ed|ing|al)|eras(e|ed)|destroy(ed)?|terminat(e|ed)|revoked?|wiped?|purged?|overwrit(e|ten)/,
        /deactivated?|uninstall|void|discard(?! (your |unsaved )*changes)|(to|empty) (the )?trash|unsubscribe|replace (it|them)/,
        /(data|files?|history|access|content)\b.* (be lost|lose)|lose (all|access)|stop working/,
        /(cancel|stop|end|close) (this|the|your|my) (\w+ )?(order|subscription|membership|plan|account|booking|reservation|payment)/,
      ],
      String.raw`\b`,
    ),
    pay: /\b(pay|payment of|charged?|purchase|buy|sell|transfer|withdraw|refund|debited|billed|donate|place (this |the |your )?(order|bid))\b/,
    publish:
      /\b(publish(ed)?|post (this|it|your)|deploy|go live|(make|made)\b.* public|visible to (everyone|anyone)|merge)\b/,
    send: /\b(send(?! you| an? (\w+ )?code)|be (sent|emailed|notified)|submit(ted)?|approve|reject|invite)\b/,
  },
  agrees:
    /^(ok|okay|yes|sure|confirm|continue|proceed|submit|go|apply|agree|i agree|accept|finish|complete|authori[sz]e|execute|do it|convert|exchange|i understand|i.?m sure)\b(?! to (?!pay$))/,
  declines: command([
    /cancel|no|nope|close|dismiss|back|go back|keep|stay|not now|later|maybe later|never ?mind|skip|undo|don.?t|do not|got it/,
    /collapse|expand|more|minimi[sz]e|maximi[sz]e|toggle|open|print|refresh/,
    /learn more|help|edit|review|view|see|show|copy|download|export|(sign|log) ?(in|out)|continue (shopping|editing|browsing)/,
  ]),
  keeps:
    /^(save|update|add|create$|new|preview|run|test|try|translate|format|generate|calculate|check|validate|next|reset|clear|attach|insert|select|choose|upload|import|browse)\b/,
  asks: /\?$|\b(are you sure|do you (really )?want|would you like|you are about to|you.re about to|will(?! be able)|to confirm|confirm (the |your )?\w+)\b/,
  irreversible: /\b(can.?t|cannot|can not) be (undone|reversed|recovered|restored)|irreversibl|\bpermanently\b/,
  reviewsPayment:
    /\b(review|confirm|check|make|complete)\b.*\b(order|payment|transfer|purchase|booking|withdrawal|trade)\b|\b(amount due|total due|you pay)\b/,
  reachesPeople:
    /\b(contact (us|form|support|sales|seller)|feedback|application|apply for|complaint|[ei]nquiry|support (request|ticket)|claim|write a review|leave a)\b/,
  switches: {
    publish:
      /^(?!show|only|include|filter|hide).*\b(public(ly)?|publish(ed)?|visible to (everyone|anyone))\b(?! (key|ip|holiday|transport))/,
    pay: /\bauto(matic)?.?(pay|renew|recharge|top.up)/,
  },
  fields: {
    card: /card ?(number|no\b)|\bcv[vc]|\bcc.?(num|csc)/,
    paymentPassword: /(payment|transaction|trading) (password|pin)/,
    amount: /^(?!min|max).*\b(amount|you (pay|send))\b/,
    payee: /^to$|\b(payee|recipient|beneficiary|iban|to account|account number|wallet|you receive)\b/,
    message:
      /\b(message|comment|reply|chat|tweet|post|review|feedback|answer|question|say something|on your mind|happening|ask anything|can we help|cover letter)\b(?! ?code)/,
    note: /\b(notes?|description|remarks?|address|bio|about|summary|instructions|code|sql|json|query|source|editor content)\b/,
    search: /\b(search|filters?|find|look ?up|go to|jump to)\b/,
    filter: /\b(sort|filter|type|category|show|view|event|method|permission)\b/,
  },
}
