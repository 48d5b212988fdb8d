import { type ReactElement, useState } from 'react'
import { type Challenge, MAX_CREDENTIAL_LENGTH } from '../../protocol/stream.ts'
import type { Connection } from '../connection.ts'
import { Button } from '../ui/Button.tsx'
import { Spinner } from '../ui/Icon.tsx'
import { useT } from '../words.ts'
import { Sheet } from './PagePrompts.tsx'

interface SignInCardProps {
  connection: Connection
  tab: string
  challenge: Challenge
  locked: boolean
}

/** Takes the user name and password for a site that uses HTTP authentication. */
export function SignInCard({ connection, tab, challenge: { origin, state }, locked }: SignInCardProps): ReactElement {
  const t = useT()
  const [username, setUsername] = useState('')
  const [password, setPassword] = useState('')
  const submit = (): void => {
    connection.send({ type: 'sign-in', tab, origin, username, password })
    setPassword('')
  }
  const field = (label: string) => ({
    className: 'wb-input',
    'aria-label': label,
    placeholder: label,
    disabled: locked,
    maxLength: MAX_CREDENTIAL_LENGTH,
    // Or the viewer's browser would save it for DSH's own address, and fill it in for the next site that asks.
    autoComplete: 'one-time-code',
  })
  return (
    <Sheet heading={t('signIn.title', { origin })} onAccept={submit}>
      {state === 'refused' ? (
        <p className="wb-error" role="alert">
          {t('signIn.refused')}
        </p>
      ) : (
        <p className="wb-hint">{t(origin.startsWith('https:') ? 'signIn.hint' : 'signIn.unencrypted')}</p>
      )}
      <input
        {...field(t('signIn.username'))}
        autoCapitalize="off"
        spellCheck={false}
        value={username}
        onChange={(event) => setUsername(event.target.value)}
      />
      <input
        {...field(t('signIn.password'))}
        type="password"
        value={password}
        onChange={(event) => setPassword(event.target.value)}
      />
      <div className="wb-actions">
        {state === 'checking' && <Spinner />}
        <Button type="submit" look="primary" disabled={locked || state === 'checking'}>
          {t('signIn.action')}
        </Button>
      </div>
    </Sheet>
  )
}
