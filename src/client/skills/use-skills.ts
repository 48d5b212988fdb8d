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
  /** A burst of changes costs one more request, not one each. */
  const loading = useRef<'no' | 'yes' | 'and-again'>('no')
  /** What the stream has said since the last request went out, which is newer than its answer. */
  const streamed = useRef<SkillActivity>({})
  const isOpen = useStore(useConnection(sessionId).link) === 'open'

  const load = useCallback(async (): Promise<void> => {
    streamed.current = {}
    try {
      const { skills, ...listed } = await request<SkillList>(sessionId, 'GET /skills')
      setSkills(skills)
      setActivity({ ...listed, ...streamed.current })
      setFailure(undefined)
    } catch (error) {
      setFailure(describeFailure(error))
    }
  }, [sessionId])

  const reload = useCallback((): void => {
    const isLoading = loading.current !== 'no'
    loading.current = isLoading ? 'and-again' : 'yes'
    if (isLoading) return
    void load().then(() => {
      const again = loading.current === 'and-again'
      loading.current = 'no'
      if (again) reload()
    })
  }, [load])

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
