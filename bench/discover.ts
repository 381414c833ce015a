// Discover's search: how well it answers needs, and how fast at 10,000 entries.
import { Catalogue } from '../electron/core/discover/catalogue.ts'
import { commitArchive, CORPUS, hasCorpus } from '../testing/corpus.ts'
import { writeFiles } from '../testing/files.ts'
import { Repository } from '../testing/repository.ts'
import { Sandbox } from '../testing/sandbox.ts'
import { realSkills } from './index.ts'
import { median, timeSatchel } from './measure.ts'
import { NEEDS } from './needs.ts'

const ENTRIES = 10_000
const MARKETPLACES = 10
/** As many as the window asks for. */
const ROWS = 1000

export function benchDiscover(): void {
  if (!hasCorpus) return console.log(`Skipped: there is no corpus in ${CORPUS}.`)
  answerNeeds()
  timeSearches()
}

function answerNeeds(): void {
  using box = new Sandbox()
  const official = commitArchive('claude-plugins-official', new Repository(box.path('official')))
  const { seconds } = timeSatchel(['tap', 'add', official.url])
  const catalogue = new Catalogue(box.home)
  const rows = NEEDS.map(([need, right]) => {
    const { entries } = catalogue.search(need)
    const isRight = ({ kind, name }: (typeof entries)[number]): boolean =>
      kind === 'plugin' && right.split(' ').includes(name)
    return { need, place: entries.findIndex(isRight) + 1 || Infinity, first: entries[0]?.name }
  })
  const within = (places: number): number => rows.filter(({ place }) => place <= places).length
  console.table(rows)
  console.log(`Adding the official marketplace took ${seconds.toFixed(1)} s.`)
  console.log(`Of ${rows.length} needs: ${within(1)} first, ${within(5)} in the top five.`)
}

function timeSearches(): void {
  using box = new Sandbox()
  const plugins = realSkills(ENTRIES).map(({ name, description }, index) => ({
    name: `${name}-${index}`,
    description,
    source: { source: 'github', repo: `owner/plugin-${index}` },
  }))
  for (let number = 0; number < MARKETPLACES; number += 1) {
    const folder = box.path(`marketplace-${number}`)
    const own = plugins.filter((_, index) => index % MARKETPLACES === number)
    writeFiles(folder, {
      '.claude-plugin/marketplace.json': JSON.stringify({ plugins: own }),
    })
    timeSatchel(['tap', 'add', folder])
  }
  const catalogue = new Catalogue(box.home)
  const time = (query: string): number => {
    const start = performance.now()
    catalogue.search(query, { limit: ROWS })
    return performance.now() - start
  }
  const first = time('')
  if (catalogue.search('').total !== ENTRIES) throw new Error('Some entries were not listed.')
  const times = NEEDS.flatMap(([need]) =>
    Array.from(need, (_, length) => time(need.slice(0, length + 1))),
  ).toSorted((a, b) => a - b)
  const figures = {
    'first search, which builds the index (ms)': first,
    [`median of ${times.length} searches (ms)`]: median(times),
    '99th percentile (ms)': times[Math.floor(times.length * 0.99)],
    'satchel search, whole process (s)': timeSatchel(['search', 'review']).seconds,
  }
  console.table(
    Object.fromEntries(
      Object.entries(figures).map(([what, value = 0]) => [what, Number(value.toFixed(1))]),
    ),
  )
}
