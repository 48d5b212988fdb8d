import type { ReactElement } from 'react'
import type { PanelQuestion } from '../../protocol/stream.ts'
import type { Connection } from '../connection.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { useT } from '../words.ts'

/** Without the invisible characters by which a page could make an amount or an address read backwards. */
const inOrder = (text: string): string => text.replace(/\p{Bidi_Control}/gu, '')

/** The oldest open question. It does not take the focus, so a key meant for something else cannot answer it. */
export function Questions(props: { connection: Connection; questions: PanelQuestion[] }): ReactElement | null {
  const t = useT()
  const [question] = props.questions
  if (!question) return null
  const answer = (option?: string) => () => props.connection.send({ type: 'answer', question: question.id, option })
  return (
    <div key={question.id} className="wb-sheet wb-question wb-stack" role="alertdialog" aria-label={question.title}>
      <div className="wb-row">
        <h3 className="wb-title wb-grow">{question.title}</h3>
        <IconButton icon="close" label={t('cancel')} onClick={answer()} />
      </div>
      <dl>
        {question.details.map(([label, value]) => (
          <div key={`${label} ${value}`}>
            <dt>{inOrder(label)}</dt>
            <dd>{inOrder(value)}</dd>
          </div>
        ))}
      </dl>
      <div className="wb-actions">
        {question.options.map(({ id, label }, index) => (
          <Button key={id} look={index === 0 ? 'primary' : 'outline'} onClick={answer(id)}>
            {label}
          </Button>
        ))}
      </div>
    </div>
  )
}
