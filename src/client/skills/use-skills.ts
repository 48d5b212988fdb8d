import { useCallback, useEffect, useRef, useState } from 'react'
import type { SkillActivity, SkillList, SkillMessage, SkillSummary } from '../../protocol/skills.ts'
import { useConnection, useHostMessages } from '../connection.ts'
import { describeFailure, request } from '../request.ts'
import { useStore } from '../store.ts'

export interface Skills extends SkillActivity {
  /** `undefined` until the host has answered. */
  skills: SkillSummary[] | undefined
  failure: string | undefined
  reload(): void
}

/** Follows a workspace's skills, and what one conversation is doing with them. */
export function useSkills(sessionId: string): Skills {
  const [skills, setSkills] = useState<SkillSummary[]>()
  const [activity, setActivity] = useState<SkillActivity>({})
  const [failure, setFailure] = useState<string>()
  const latestRequest = useRef(0)
  /** What the stream has said since the last request went out, which is newer than its answer. */
  const streamed = useRef<SkillActivity>({})
  const isOpen = useStore(useConnection(sessionId).link) === 'open'

  const reload = useCallback((): void => {
    const serial = ++latestRequest.current
    streamed.current = {}
    request<SkillList>(sessionId, 'GET /skills').then(
      ({ skills, ...listed }) => {
        if (serial !== latestRequest.current) return
        setSkills(skills)
        setActivity({ ...listed, ...streamed.current })
        setFailure(undefined)
      },
      (error) => serial === latestRequest.current && setFailure(describeFailure(error)),
    )
  }, [sessionId])

  useEffect(() => {
    if (isOpen) reload()
  }, [isOpen, reload])

  useHostMessages(sessionId, (any) => {
    const message = any as SkillMessage
    const follow = (change: SkillActivity): void => {
      Object.assign(streamed.current, change)
      setActivity((before) => ({ ...before, ...change }))
    }
    if (message.type === 'skills-changed') reload()
    else if (message.type === 'skill-run') follow({ run: message.run })
    else if (message.type === 'skill-recording') follow({ recording: message.recording })
  })

  return { skills, ...activity, failure, reload }
}
