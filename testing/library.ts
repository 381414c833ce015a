// A few skills that can be told apart, for tests of ranking and composing.
import { skillFiles } from './retrieval.ts'

const SKILLS = {
  'release-notes': [
    'Write release notes and a changelog for a new version.',
    'Group the merged changes by audience.',
  ],
  'postgres-tuning': [
    'Speed up slow PostgreSQL queries with indexes.',
    'Read the plan from EXPLAIN ANALYZE.',
  ],
  'unit-tests': ['Write unit tests for Python code with pytest.', 'Start from the edge cases.'],
  'api-design': ['Design a REST API and its resources.', 'Name things after nouns.'],
  'react-hooks': ['Manage state in React components.', 'Clean up in useEffect.'],
}

export const SMALL_LIBRARY = skillFiles(
  Object.entries(SKILLS).map(([name, [description = '', body = '']]) => ({
    name,
    description,
    body,
  })),
)
