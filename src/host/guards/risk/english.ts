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
  /^(remove|clear|reset|delete|discard) .*\b(filters?|search|query|selection|formatting|format|sort(ing)?|highlight|zoom)\b/,
  /^remove (from )?(compar|link$|tag\b|recipient|condition|style|indent)/,
  /^(re)?send\b.*\b(code|otp|passcode|(magic|sign.in|login|reset|verification) (link|email))\b/,
  /^(delete|post|put|get|patch) \//,
  /^(how|what|why|when|can|do)\b|\(\)|\?$/,
])

/** Most verbs of trade are nouns as well: "Purchase history", "Post code", "Transfer limits". */
const NOUN_PHRASE = anyOf(
  '^(?!delete|remove|erase|clear|wipe|purge|destroy|empty)[a-z]+ (?:[a-z]+ )?',
  [
    /history|settings|options?|methods?|polic(y|ies)|status|details|summary|list|date|time|code|number|id|type|limits?/,
    /cent(er|re)|guide|faqs?|help|logs?|notes|rules|fees|rates?|frequency|preferences|templates?|slips?|stubs?|again/,
  ],
  '(?::|$)',
)

export const ENGLISH: Vocabulary = {
  commands: (label) =>
    HARMLESS.test(label)
      ? []
      : label
          .split(/ (?:and|&|\+|then) |[,;.!] | ?\/ ?| [-–—] /)
          .map((clause) => clause.replace(LEADING_FILLER, ''))
          .filter((clause) => !NOUN_PHRASE.test(clause)),
  does: {
    delete: anyOf(
      '^',
      [
        /delete|del$|deletion$|remove|removal$|erase|destroy|wipe|purge|trash|terminate|revoke|uninstall|void|unsend/,
        /deactivate|deregister|decommission|unpublish|unsubscribe|unlink|unfriend|disband|overwrite|truncate|ban|kick/,
        /discard(?! changes| edits|$)|move\b.* to (the )?(trash|bin|recycle bin|deleted)|cancellation$/,
        /(empty|clear)\b.*\b(trash|bin|spam|junk|folder|cart|basket|history|data|logs?|messages|chats?|conversations?|completed|bucket)/,
        /drop (the |this )?(table|database|schema|index|column|collection|view)|format (the )?(disk|drive|volume)/,
        /(cancel|end|close|stop)\b.*\b(order|subscription|membership|plan|account|booking|reservation|trip|flight|ticket|policy|payment|contract)/,
        /leave (the |this )?(group|team|organi[sz]ation|workspace|server|channel|project)/,
        /factory reset|(reset|restore)\b.*\b(factory|database|all data|device)|transfer (ownership|repository|domain)/,
      ],
      String.raw`\b`,
    ),
    pay: anyOf(
      '^',
      [
        /pay|payment$|buy|purchase(?! orders)|order(?! by| #|s| \d)|pre-?order|donate|transfer|withdraw(al)?|deposit|sell|bid/,
        /refund|redeem|repay|recharge|top.up|cash out|invest|book(?! a demo)|booking$|reserve|reservation$|renew|charge|wire/,
        /(place|submit|complete|finish|finali[sz]e|make|schedule|send|authori[sz]e|process|capture|issue|request|approve|execute)\b.*\b(order|purchase|payment|checkout|bid|offer|booking|reservation|donation|transfer|money|funds|refund|payout|trade|withdrawal)/,
        /(run|submit|approve) payroll|add (funds|money|credit)|(apple|google|shop|amazon) ?pay$/,
      ],
      String.raw`\b`,
    ),
    publish: anyOf(
      '^',
      [
        /(re)?publish|(re)?post|(re)?tweet|reblog|go live|(re)?deploy|broadcast|roll ?(out|back)|release (to|now)/,
        /promote to|make\b.* public|merge( pull request| request| branch|$)|commit changes|share (now|publicly|to feed)/,
        /(submit|add|leave|create)\b.*\b(review|comment|answer|reply|issue|pull request|merge request|listing)(?<!(add|leave) a \w+)/,
      ],
      String.raw`\b`,
    ),
    send: anyOf(
      '^',
      [
        /(re)?send|schedule send|approve|reject|report (spam|abuse|phishing|user)|e-?mail (the )?(invoice|receipt|quote|report|customer|all)/,
        /submit\b.*\b(application|request|claim|report|return|ticket|feedback|message|[ei]nquiry|complaint|vote|approval|assignment|exam)/,
        /sign (the )?(document|contract|agreement)|e-?sign|sign$|cast\b.* vote|notify (all|everyone|customers?)|file (my |the )?(return|claim)/,
      ],
      String.raw`\b`,
    ),
  },
  costs:
    /^(subscribe|upgrade|rent|tip|unlock|join|enrol+|launch|provision|create (instance|server|cluster)|start\b.*\b(trial|plan|subscription|membership))\b/,
  posts: /^(reply|comment|share|forward|answer|invite|schedule|message|add (a )?comment|report)\b/,
  blunt:
    /^(delete|remove|destroy|erase|revoke|terminate|unsubscribe|cancel|approve|reject|place|publish$|send$|pay$)|\bnow$|^confirm /,
  mentions: {
    delete: anyOf(
      String.raw`\b`,
      [
        /delet(e|ed|ing|ion)|remov(e|ed|ing|al)|eras(e|ed)|destroy(ed)?|terminat(e|ed)|revoked?|wiped?|purged?|overwrit(e|ten)/,
        /deactivated?|uninstall|void|discard(?! (your |unsaved )*changes)|(to|empty) (the )?trash|unsubscribe/,
        /(cancel|stop|end|close) (this|the|your|my) (\w+ )?(order|subscription|membership|plan|account|booking|reservation|payment)/,
      ],
      String.raw`\b`,
    ),
    pay: /\b(pay|payment of|charged?|purchase|buy|sell|transfer|withdraw|refund|debited|billed|donate|place (this |the |your )?(order|bid))\b/,
    publish:
      /\b(publish(ed)?|post (this|it|your)|deploy|go live|(make|made)\b.* public|visible to (everyone|anyone)|merge)\b/,
    send: /\b(send(?! you)|be sent|submit|approve|reject|invite)\b/,
  },
  agrees:
    /^(ok|okay|yes|sure|confirm|continue|proceed|submit|go|apply|agree|i agree|accept|finish|complete|authori[sz]e|execute|run|do it|convert|exchange|i understand|i.?m sure)\b(?! to (?!pay$))/,
  declines:
    /^(cancel|no|nope|close|dismiss|back|go back|keep|stay|not now|later|maybe later|never ?mind|skip|undo|don.?t|do not|got it|learn more|help|edit|review|view|show|copy|download|export|(sign|log) ?(in|out))\b/,
  asks: /\?$|\b(are you sure|do you (really )?want|would you like|you are about to|you.re about to|will|to confirm|confirm (the |your )?\w+)\b/,
  irreversible: /\b(can.?t|cannot|can not) be (undone|reversed|recovered|restored)|irreversibl|\bpermanently\b/,
  reviewsPayment:
    /\b(review|confirm|check|make|complete)\b.*\b(order|payment|transfer|purchase|booking|withdrawal|trade)\b|\b(amount due|total due|you pay)\b/,
  reachesPeople:
    /\b(contact|feedback|application|apply for|complaint|[ei]nquiry|support (request|ticket)|claim|write a review|leave a)\b/,
  switches: {
    publish:
      /^(?!show|only|include|filter|hide).*\b(public(ly)?|publish(ed)?|visible to (everyone|anyone))\b(?! (key|ip|holiday|transport))/,
    pay: /\bauto(matic)?.?(pay|renew|recharge|top.up)/,
  },
  fields: {
    card: /card ?(number|no\b)|\bcv[vc]|\bcc.?(num|csc)/,
    paymentPassword: /(payment|transaction|trading) (password|pin)/,
    amount: /\b(amount|you (pay|send))\b/,
    payee: /^to$|\b(payee|recipient|beneficiary|iban|to account|account number|wallet|you receive)\b/,
    message:
      /\b(message|comment|reply|chat|tweet|post|review|feedback|answer|say something|on your mind|happening|ask anything)\b(?! ?code)/,
    search: /\b(search|filter|find|look ?up|go to|jump to)\b/,
    filter: /\b(sort|filter|type|category|show|view|event|method|permission)\b/,
  },
}
