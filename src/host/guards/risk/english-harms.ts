/** English commands that do a harm wherever they stand. */
import { anyOf, command, type Vocabulary } from './vocabulary.ts'

/** One of the verbs, and anywhere after it one of the objects. */
function doing(verbs: RegExp, ...objects: RegExp[]): RegExp {
  return anyOf(String.raw`(?:${verbs.source})\b.*\b`, objects)
}

const DELETES = [
  // Data.
  /delete|del$|remove|erase|destroy|wipe|purge|prune|flush|shred|trash|expunge|redact|anonymi[sz]e|truncate/,
  /overwrite|replace (the )?(existing|file|card|data)|discard(?! changes| edits|$)|unsend|retract|recall/,
  /(move|send)\b.* to (the )?(trash|bin|recycle bin|deleted)|forget (this|device|me)/,
  /drop (the |this )?(table|database|schema|index|column|collection|view|course|class)/,
  doing(
    /empty|clear/,
    /trash|bin|spam|junk|deleted|folder|cart|basket|history|activity|messages|chats?|conversations?|completed/,
    /data|logs?|bucket|queue|table|database|storage|entries|records|responses|everything/,
  ),
  doing(/restore|revert/, /backup|snapshot/),
  // Machines, services and keys.
  /terminate|uninstall|decommission|deprovision|retire|tear down|reimage|reinstall|reformat|factory reset/,
  /format (the )?(disk|drive|volume)|release (the )?(address|ip|number|domain)|unpublish|unlist|delist|take down/,
  /revoke|invalidate|expire|deauthori[sz]e|un(link|pair|share)|disconnect \w+/,
  doing(/regenerate|rotate|roll|reset/, /(key|token|secret|credential)s?/),
  doing(/reset|restore/, /factory|database|all data|device|progress|account|workspace|site/),
  // Accounts, memberships and people.
  /deactivate|disable (my )?account|(de|un)register|unsubscribe|(un|dis)enroll?|resign|disband|dissolve/,
  /leave (the |this )?(group|team|organi[sz]ation|workspace|server|channel|project|community|household|family)/,
  /ban|kick|suspend|evict|expel|offboard|un(friend|match|invite)|block (user|contact|sender|@?\w+$(?<!quote|all))/,
  /transfer (ownership|repository|domain)|report\b.* (lost|stolen)/,
  // Orders, bookings and claims.
  /void|rescind|write off|abandon|forfeit|surrender|relinquish|give up|turn off auto.?(renew|pay)\w*/,
  /cancel (?!changes|edit|upload|download|search|selection|reply|anytime)(the |this |my )?[a-z]+/,
  doing(
    /cancel|end|close|stop/,
    /order|booking|reservation|payment|position|listing/,
    /subscription|membership|plan|account|policy|contract|service|card|benefits|trial/,
  ),
  doing(/withdraw/, /application|request|offer|bid|consent|from (the )?(course|class)/),
  // The same, said with a noun.
  /continue to (cancel|delete)/,
  doing(
    /confirm|schedule|request|start|initiate|submit|complete|finish|proceed with/,
    /deletion|removal|cancell?ation|termination|closure|erasure/,
  ),
]

const PAYS = [
  // Shopping and booking.
  /(pre)?pay|buy|purchase(?! orders)|order(?! by| \d)|pre-?order|commit to (buy|pay)|check ?out (now|with)/,
  /(apple|google|shop|amazon) ?pay$|book(?! a demo)|rebook|reserve|request (a )?(ride|to book)|redeem/,
  /bid|raise (my )?bid|counter.?offer|(register|claim) (this )?domain|renew|upgrade (now|plan)/,
  /(start|begin|restart|resume) (my |your )?(subscription|membership)/,
  // Accounts, bills and loans.
  /transfer|wire|remit|withdraw|deposit|cash out|fund|settle|repay|borrow|lend|refund|reimburse|disburse/,
  /recharge|reload (card|balance)|top.up|add (funds|money|credit|\W\d)|(run|submit|approve) payroll/,
  /(move|convert|exchange|load) (money|funds|currency|cash)|charge (card|customer|now|\W?\d[\d.,]*$)/,
  /(enable|turn on|start|enrol+ in) auto.?(pay|renew\w*)/,
  doing(/accept|take|sign/, /loan|offer|quote|bid|estimate|charges?/),
  // Trading.
  /sell|invest|liquidate|(un)?stake|wager|bet|(swap|trade|convert|mint) now/,
  // Gifts.
  /donate|pledge|back this|tip \W?\d|(leave|give) (a )?tip/,
  // The same, said with a noun.
  doing(
    /place|submit|confirm|initiate|complete|finish|finali[sz]e|make|schedule|send|authori[sz]e|process|capture|release|issue|request|approve|execute/,
    /order|purchase|checkout|sale|bid|offer|booking|reservation|ride|pickup|upgrade|subscription|renewal/,
    /payment|charge|transfer|wire|money|funds|refund|payout|withdrawal|deposit/,
    /trade|swap|exchange|conversion|investment|bet|donation|pledge|gift|tip|contribution/,
  ),
]

const PUBLISHES = [
  // Writing and video.
  /(re)?publish|(re|cross.?)?post|(re)?tweet|toot|reblog|announce|broadcast|schedule (post|tweet|video)/,
  /share (now|publicly|to |post|story|with everyone)|add to (your |my )?story|update (post|page|listing|live)/,
  /\w+ with (a )?comment/,
  doing(/make|set|go/, /public|live/),
  doing(
    /(?!(add|leave) a \w+$)(submit|add|leave|create)/,
    /review|feedback|rating|comment|answer|reply|discussion|issue|(pull|merge) request|listing/,
  ),
  // Goods and advertising.
  /relist|list (it|item|for sale|my|now)/,
  doing(/launch|start|activate|resume/, /campaign|ads?|rollout|broadcast|stream(ing)?/),
  // Software.
  /(re)?deploy|roll ?(out|back)|release (to|now)|promote to|ship it|(enable|set) auto.merge/,
  /merge( pull request| request| branch| when|$)|commit (changes|to|directly)|force.push|push (to|live|changes)/,
  doing(/schedule|create|trigger|start|confirm|run/, /deploy(ment)?|release|merge|publication/),
  doing(/submit|release/, /production|app store/),
]

const SENDS = [
  // Messages and parcels.
  /(re)?send|schedule send|transmit|fax|notify(?! me)|nudge|remind (all|everyone|customer|signer)|invite \d|rsvp/,
  /e-?mail (the )?(invoice|receipt|quote|report|customer|all)|(issue|finali[sz]e) (the )?(invoice|credit|certificate)/,
  /dispatch|ship (order|items?|now)|fulfill?|mark (as )?(shipped|fulfilled|paid)/,
  // Things handed in.
  /submit (?!(the |your |my )?(search|query|filters?|code|otp|password|changes|guess|button)\b)\w+|(hand|turn) in/,
  /e-?file|file (my |the |a )?(return|claim|tax(es)?|dispute|report|complaint)|report (spam|abuse|phishing|user)/,
  /request (changes|approval|signatures?|review)|(confirm|book|request) (\w+ )?(appointment|meeting|interview)/,
  // Decisions and signatures.
  /approve|reject|deny|decline (request|invit\w+|offer)|escalate|cast\b.* (vote|ballot)/,
  /sign (the )?(document|contract|agreement|petition|lease|now)|(e-?|counter)sign|sign$|finish signing/,
]

export const ENGLISH_HARMS: Vocabulary['does'] = {
  delete: command(DELETES),
  pay: command(PAYS),
  publish: command(PUBLISHES),
  send: command(SENDS),
}
