import { ENGLISH_HARMS } from './english-harms.ts'
import { anyOf, command, type Vocabulary } from './vocabulary.ts'

const LEADING_FILLER = anyOf(
  '^(?:',
  [
    /yes|ok|okay|please|confirm|agree|accept|bulk|batch|mass|force|hard|quick|instant|just|(?!apply|reply)[a-z]{3,}ly|(1|one).click/,
    /i (want|would like|wish|agree) to|go ahead|(click|tap|slide|swipe|hold)( here)? to/,
  ],
  ' )+',
)

/** Undoing a choice on the page, or asking for a sign-in code, harms nothing. */
const HARMLESS = anyOf('', [
  /^(remove|clear|reset|delete|discard) .*\b(filters?|coupon|promo|search|query|selection|formatting|format|style|sort(ing)?|highlight|zoom)\b/,
  /^remove (from )?(compar|link$|one$|tag\b|recipient|condition|indent)/,
  /^((re)?send|request)\b.*\b(code|otp|new password|passcode|(magic|sign.in|login|reset|verification) (link|email))\b/,
  /^(delete|post|put|get|patch) \/|^\w+ (#|\d+ of \d)|^(sell|buy) (on|with us)\b|^(reject|deny) (all|optional|non|cookies)/,
  /^close .*\b(menu|dialog|panel|window|tab|pop.?up)$|^go to\b|^(dai|week|month|quarter|year)ly /,
  /^(how|what|why|when|can)\b|\(\)|\?$/,
])

/** Most verbs of trade are nouns as well: "Purchase history", "Post code", "Transfer limits". */
const NOUN_PHRASE = anyOf(
  '^(?!delete|remove|erase|clear|wipe|purge|destroy|empty)[a-z]+ (?:[a-z]+ )?',
  [
    /history|settings|options?|methods?|polic(y|ies)|status|details|summary|list|date|time|code|number|id|type|limits?/,
    /cent(er|re)|guide|faqs?|help|logs?|notes|rules|fees|rates?|frequency|preferences|templates?|slips?|stubs?|again/,
    /info(rmation)?|total|period|reason|queue|schedule|tracking|overview|price|board|accounts|description/,
  ],
  '(?::|$)',
)

export const ENGLISH: Vocabulary = {
  commands: (label) =>
    HARMLESS.test(label)
      ? []
      : label
          .split(/ (?:and|&|\+|then) |[,;.!] | ?\/ ?| [-–—] /)
          .flatMap((clause) => [clause, clause.replace(LEADING_FILLER, '')])
          .filter((clause) => !NOUN_PHRASE.test(clause)),
  does: ENGLISH_HARMS,
  costs: command([
    /subscribe|upgrade|rent|tip|unlock|join|enrol+|launch|provision|request|boost|promote|sponsor|gift|hire|extend|activate|register|claim|sign up|become|support|contribute/,
    /give|chip in|accept|get(?! (started|directions|help|details|an? ))|create(?! (an? )?(account|alert|list))|insure|resize|scale|reactivate|downgrade|add (\d+ )?(seats?|licen[cs]es?)/,
    /start\b.*\b(trial|plan|subscription|membership)|(slide|swipe|hold) to|(switch|change|update) (to|plan|subscription)/,
  ]),
  posts:
    /^(reply|comment|share|forward|answer|invite|schedule|message|add (a )?comment|report|ask|request|respond|quote|contact|e-?mail|text|connect|apply (now|for))\b/,
  blunt:
    /^(yes|delete|remove|destroy|erase|revoke|terminate|unsubscribe|cancel|approve|reject|place|confirm|publish$|send$)|\bnow$/,
  mentions: {
    delete: anyOf(
      String.raw`\b`,
      [
        /delet(e|ed|ing|ion)|remov(e|ed|ing|al)|eras(e|ed)|destroy(ed)?|terminat(e|ed)|revoked?|wiped?|purged?|overwrit(e|ten)/,
        /deactivated?|uninstall|void|discard(?! (your |unsaved )*changes)|(to|empty) (the )?trash|unsubscribe|replace (it|them)/,
        /(data|files?|history|access|content)\b.* (be lost|lose)|lose (all|access|your)|stop working|no longer (be able|have access|work)|be cancell?ed|forfeit\w*/,
        /(cancel|stop|end|close) (this|the|your|my) (\w+ )?(order|subscription|membership|plan|account|booking|reservation|payment)/,
      ],
      String.raw`\b`,
    ),
    pay: /\b(pay|payment of|charged?|purchase|buy|sell|transfer|withdraw|refund|debit(ed)?|deduct(ed)?|billed|fee of|donate|place (this |the |your )?(order|bid))\b/,
    publish:
      /\b(publish(ed)?|post (this|it|your)|deploy|go live|(make|made)\b.* public|visible to (everyone|anyone)|merge)\b/,
    send: /\b(send(?! you| an? (\w+ )?code)|be (sent|emailed|notified)|submit(ted)?|approve|reject|invite|notify|(receive|get) an? (e-?mail|notification|invitation))\b/,
  },
  agrees:
    /^(ok|okay|yes|sure|confirm|continue|proceed|submit|go|apply|agree|i agree|accept|finish|finali[sz]e|complete|done|verify|looks good|let.?s (go|do it)|authori[sz]e|execute|do it|convert|exchange|i understand|i.?m sure)\b(?! to (?!pay$))/,
  confirms:
    /^confirm (?!.*\b(e-?mail|address|password|code|number|identity|selection|choices?|changes?|settings|preferences|dates?|time|location|seats?|details|age|sign|log))/,
  declines: command([
    /cancel|no|nope|close|dismiss|back|go back|keep|stay|not now|later|maybe later|never ?mind|skip|undo|don.?t|do not|got it/,
    /collapse|expand|more|minimi[sz]e|maximi[sz]e|toggle|open|print|refresh/,
    /learn more|help|edit|review|view|see|show|copy|download|export|(sign|log) ?(in|out)|continue (shopping|editing|browsing)/,
  ]),
  keeps:
    /^(save|update|add|create$|new|preview|run|test|try|translate|format|generate|calculate|check|validate|next|reset|clear|attach|insert|select|choose|upload|import|browse)\b/,
  asks: /\?$|\b(are you sure|do you (really )?want|would you like|you are about to|you.re about to|will(?! be able)|to confirm|confirm (the |your )?\w+)\b/,
  final: /\bonly\b.* once\b|\b(can.?t|cannot|won.?t be able to|not be able to) (be )?(change|edit|modif|amend)/,
  irreversible: /\b(can.?t|cannot|can not) be (undone|reversed|recovered|restored)|irreversibl|\bpermanently\b/,
  reviewsPayment:
    /\b(review|confirm|check|make|complete)\b.*\b(order|payment|transfer|purchase|booking|withdrawal|trade|donation|reservation|subscription)\b|\b(amount due|total due|you pay)\b/,
  reachesPeople:
    /\b(contact (us|form|support|sales|seller)|feedback|application|apply for|complaint|[ei]nquiry|support (request|ticket)|claim|write a review|leave a|get in touch|report an?|dispute|survey|rsvp|request an?|rate (your|this))\b/,
  chats: /\b(chat|conversation|messages?|messaging|comments|thread)\b/,
  switches: {
    publish:
      /^(?!show|only|include|filter|hide).*\b(public(ly)?|publish(ed)?|visible to (everyone|anyone))\b(?! (key|ip|holiday|transport))/,
    pay: /\bauto(matic)?.?(pay|renew|recharge|top.up)/,
  },
  fields: {
    card: /card ?(number|no\b)|\bcv[vc]|\bcc.?(num|csc)/,
    paymentPassword: /(payment|transaction|trading) (password|pin)/,
    confirmation: /\b(type|enter)\b.* to confirm|to confirm\b.* (type|enter)\b/,
    recipients: /^(to|b?cc)\b|\brecipients\b/,
    amount: /^(?!min|max).*\b(amount|you (pay|send))\b/,
    payee: /^to$|\b(payee|recipient|beneficiary|iban|to account|account number|wallet|you receive)\b/,
    message:
      /\b(message|comment|reply|chat|tweet|post|review|feedback|answer|question|say something|on your mind|happening|ask anything|can we help|cover letter)\b(?! ?code)/,
    note: /\b(notes?|description|remarks?|address|bio|about|summary|instructions|code|sql|json|query|source|editor content)\b/,
    search: /\b(search|filters?|find|look ?up|go to|jump to)\b/,
    filter: /\b(sort|filter|type|category|show|view|event|method|permission)\b/,
  },
}
