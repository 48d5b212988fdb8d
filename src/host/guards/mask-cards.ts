/** Unbroken, in fours, or in the 4-6-5 of American Express. A number that is part of a longer word or a path is an id. */
const CANDIDATE =
  /(?<![\w/]|\d[.-])(?:\d{14,19}|\d{4}([ +\u00a0-]|%20)\d{4}\1\d{4}\1\d{4}(?:\1\d{3}(?!\d))?|\d{4}([ -])\d{6}\2\d{4,5})(?!\w|[.-]\d)/g
const ISSUED = new RegExp(
  `^(?:${[
    String.raw`4\d{15}`, // Visa
    String.raw`(?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}`, // Mastercard
    String.raw`3[47]\d{13}`, // American Express
    String.raw`3(?:0[0-5]|[68]\d)\d{11}`, // Diners Club
    String.raw`35(?:2[89]|[3-8]\d)\d{12}`, // JCB
    String.raw`6(?:011|5\d\d|4[4-9]\d)\d{12}`, // Discover
    String.raw`62\d{14}(?:\d|\d{3})?`, // UnionPay
  ].join('|')})$`,
)
/** One order number in ten passes the check digit by chance, so its label is believed. */
const OTHER_NUMBER_LABEL =
  /(?:order|tracking|invoice|transaction|reference|serial|shipment|sku|imei|(?<![a-z])id|[单單][号號]?|[编編][号號]|流水[号號]|交易[号號])(?:[ _-]?(?:no|number|id))?[\s.:：#="'*|]{0,6}$/i
const LABEL_REACH = 30

/** Hides payment card numbers except for their last four digits, which is how people tell their cards apart. */
export function maskCards(text: string): string {
  return text.replace(CANDIDATE, (found: string, _four, _six, at: number) => {
    if (OTHER_NUMBER_LABEL.test(text.slice(Math.max(0, at - LABEL_REACH), at))) return found
    const digits = found.replace(/%20|\D/g, '')
    if (isCardNumber(digits)) return `[card ending ${digits.slice(-4)}]`
    // Three more digits after four groups may be the security code.
    const isCardThenCode = digits.length === 19 && digits !== found && isCardNumber(digits.slice(0, 16))
    return isCardThenCode ? `[card ending ${digits.slice(12, 16)}]` : found
  })
}

function isCardNumber(digits: string): boolean {
  const luhnSum = [...digits].reverse().reduce((sum, digit, place) => {
    const value = Number(digit) * (place % 2 === 0 ? 1 : 2)
    return sum + (value > 9 ? value - 9 : value)
  }, 0)
  return ISSUED.test(digits) && luhnSum % 10 === 0
}
