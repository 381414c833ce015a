// Discover's search: how well it answers needs, and how fast at 10,000 entries.
import { Catalogue } from '../electron/core/discover/catalogue.ts'
import { commitArchive, CORPUS, hasCorpus } from '../testing/corpus.ts'
import { writeFiles } from '../testing/files.ts'
import { Repository } from '../testing/repository.ts'
import { Sandbox } from '../testing/sandbox.ts'
import { realSkills } from './index.ts'
import { timeSatchel } from './measure.ts'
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
  const time = (query: string): { wall: number; cpu: number } => {
    const [start, used] = [performance.now(), process.cpuUsage()]
    catalogue.search(query, { limit: ROWS })
    const { user, system } = process.cpuUsage(used)
    return { wall: performance.now() - start, cpu: (user + system) / 1000 }
  }
  const first = time('')
  if (catalogue.search('').total !== ENTRIES) throw new Error('Some entries were not listed.')
  const times = NEEDS.flatMap(([need]) =>
    Array.from(need, (_, length) => time(need.slice(0, length + 1))),
  )
  const figuresOf = (clock: 'wall' | 'cpu'): Record<string, number> => {
    const sorted = times.map((one) => one[clock]).toSorted((a, b) => a - b)
    const at = (share: number): number =>
      Number(sorted[Math.floor(sorted.length * share)]?.toFixed(1))
    return { first: Math.round(first[clock]), median: at(0.5), p95: at(0.95), p99: at(0.99) }
  }
  console.log(`${times.length} searches of ${ENTRIES} entries, in ms. The first builds the index.`)
  console.table({ elapsed: figuresOf('wall'), processor: figuresOf('cpu') })
  console.log(`satchel search takes ${timeSatchel(['search', 'review']).seconds.toFixed(1)} s.`)
}
