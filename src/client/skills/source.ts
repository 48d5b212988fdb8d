import type { SkillList, SkillSummary } from '../../protocol/skills.ts'
import type { MentionSource } from '../dsh/composer.ts'
import { request } from '../request.ts'
import { t } from './words.ts'

const MOST_CANDIDATES = 50

export function matching(skills: SkillSummary[], query: string): SkillSummary[] {
  const wanted = query.trim().toLowerCase()
  return skills.filter(({ name, description }) => `${name}\n${description}`.toLowerCase().includes(wanted))
}

/** Offers the workspace's skills after `@`. */
export const skillSource: MentionSource = {
  kind: 'skill',
  async candidates(sessionId, query) {
    const { skills } = await request<SkillList>(sessionId, 'GET /skills')
    return matching(skills, query.replace(/^browser-skill\//, ''))
      .filter((skill) => !skill.problem)
      .slice(0, MOST_CANDIDATES)
      .map(({ name, description }) => ({ name, description, section: t('section') }))
  },
}
