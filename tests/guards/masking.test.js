import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Secrets } from '../../src/host/guards/secrets.ts'
import { isSecretField } from '../../src/page-driver/in-page/secret-field.ts'

function knowing(...values) {
  const secrets = new Secrets()
  for (const value of values) secrets.remember(value)
  return secrets
}

describe('a remembered value', () => {
  const encodings = {
    plain: (value) => value,
    url: encodeURIComponent,
    'url, twice': (value) => encodeURIComponent(encodeURIComponent(value)),
    form: (value) => new URLSearchParams({ a: value }).toString().slice(2),
    json: (value) => JSON.stringify(value).slice(1, -1),
    'ascii json': (value) =>
      value.replace(/[^\w]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    markdown: (value) => value.replace(/[*_[\]\\]/g, '\\$&'),
    html: (value) => value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll("'", '&#39;'),
    'collapsed spaces': (value) => value.replace(/ +/g, ' '),
  }

  test.each(Object.entries(encodings))('is masked as %s', async (_, encode) => {
    const middles = fc.string({
      unit: fc.constantFrom(...'aB3 !"%&\'()*+./<?[\\]^_|$密é😀'),
      minLength: 6,
      maxLength: 24,
    })
    await fc.assert(
      fc.property(middles, (middle) => {
        const value = `x${middle}y`
        expect(knowing(value).mask(`before ${encode(value)} after`)).toBe('before [secret] after')
      }),
      { seed: 5 },
    )
  })

  test.each([
    ['correct-horse-battery', 'Hello correct-ho… and more', 'Hello [secret]… and more'],
    ['482913', 'Your code is 482 913. Order 14829137.', 'Your code is [secret]. Order 14829137.'],
    ['123', 'CVV: 123, 123 items', 'CVV: [secret], 123 items'],
    ['admin', 'admin opened /admin/users; password: admin', 'admin opened /admin/users; password: [secret]'],
    ['secret', 'a secret, already [secret], secretary', 'a [secret], already [secret], secretary'],
    ['abc123', 'q=a%20abc123&x=zabc1234', 'q=a%20[secret]&x=zabc1234'],
    ['********', 'rule ********', 'rule ********'],
    ['7', 'code: 7', 'code: 7'],
    ['first-line-of-key\nsecond-line-of-key', 'second-line-of-key', '[secret]'],
  ])('%j turns %j into %j', (value, text, masked) => expect(knowing(value).mask(text)).toBe(masked))

  test.each([
    [`a${' '.repeat(60)}b`, `a${' '.repeat(50)}c`],
    [`${'\\'.repeat(60)}b`, '\\'.repeat(200)],
    [`${'\\!'.repeat(60)}b`, '\\\\\\!'.repeat(60)],
  ])('that nearly matches in countless ways is still ruled out (%#)', (value, text) => {
    expect(knowing(value).mask(text)).toBe(text)
  })

  test('that contains another is masked whole', () => {
    expect(knowing('hunter2-a', 'hunter2-a-and-more').mask('hunter2-a-and-more')).toBe('[secret]')
  })

  test('replaces the half-typed one under its key', () => {
    const secrets = new Secrets()
    for (const value of ['Summer', 'Summer2027!']) secrets.remember(value, 'field')
    expect(secrets.mask('Summer sale, Summer2027!')).toBe('Summer sale, [secret]')
  })
})

describe('with nothing remembered', () => {
  const secrets = new Secrets()

  test.each([
    ['Visa 4242 4242 4242 4242 04/29', 'Visa [card ending 4242] 04/29'],
    ['4242-4242-4242-4242', '[card ending 4242]'],
    ['4242 4242 4242 4242 123', '[card ending 4242]'],
    ['Amex 3782 822463 10005.', 'Amex [card ending 0005].'],
    ['卡号6205500000000000004', '卡号[card ending 0004]'],
    ['?n=5555555555554444&a=1', '?n=[card ending 4444]&a=1'],
    ['https://me:pw@a.test/?user_password=x&q=1', 'https://me:[secret]@a.test/?user_password=[secret]&q=1'],
    ['[a](/cb#access_token=abc123def&state=1)', '[a](/cb#access_token=[secret]&state=1)'],
    ['/cb?code=0123456789abcdefghijkl', '/cb?code=[secret]'],
  ])('%s is masked everywhere', (text, masked) => expect(secrets.mask(text)).toBe(masked))

  test.each([
    ['Authorization: Bearer abc123.def456', 'Authorization: Bearer [secret]'],
    ['{"csrfToken":"k9","password":"a \\"b\\" c","n":1}', '{"csrfToken":"[secret]","password":"[secret]","n":1}'],
    ['cookie: sid=12345; theme=dark', 'cookie: [secret]'],
    ['got token a1b2c3d4e5', 'got token [secret]'],
    ['jwt is eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln', 'jwt is [secret]'],
    ['using sk-0000aaaa1111bbbb2222', 'using [secret]'],
  ])('%s is masked in logs', (text, masked) => {
    expect(secrets.maskLog(text)).toBe(masked)
    expect(secrets.maskLog(masked)).toBe(masked)
  })

  test.each([
    'Order 4242424242424242 and 订单号：4242424242424242 and /item/4242424242424242',
    '4242424242424241 2027010212345678 13800000000 0.4242424242424242 1798900000000',
    '/list?code=600519&key=name&page_token=abc&sort=password',
    "SyntaxError: Unexpected token '<' in JSON. Basic settings saved; token expired; password: required",
  ])('%s is left alone', (text) => expect(secrets.maskLog(text)).toBe(text))
})

describe('a field shown as plain text', () => {
  const field = (names) => isSecretField({ type: 'text', name: '', id: '', autocomplete: '', label: '', ...names })

  test.each([
    ...['Password *', '请输入登录密码', '密 碼', '短信验证码', 'Card number', 'CVV', '2FA code', 'API key', 'PIN'].map(
      (label) => ({ label }),
    ),
    ...['userPwd', 'user[password]', 'sms_code', 'client_secret'].map((name) => ({ name })),
    { autocomplete: 'section-a one-time-code' },
  ])('is secret with %j', (names) => expect(field(names)).toBe(true))

  test.each([
    ...[
      'Passenger',
      'Passport number',
      'Token name',
      'Password hint',
      'Promo code',
      'Shipping',
      '图形验证码',
      'PIN code',
    ].map((label) => ({ label })),
    { type: 'checkbox', label: 'Show password' },
    { type: 'email', label: 'Email to reset your password' },
  ])('is not secret with %j', (names) => expect(field(names)).toBe(false))
})
