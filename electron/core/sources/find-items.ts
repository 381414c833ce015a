// Finds items by their look, where no manifest says what they are.
import type { LeftOut } from '../../../shared/sources.ts'
import { below, isWithin, joinPath, nameOf, parentOf, stemOf } from '../base/paths.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { decoyReason, decoySkillReason, OTHER_TOOL } from './decoys.ts'
import type { Snapshot } from './fetcher.ts'
import { fileItem, isFolderItem, readContent, skillAt, type FoundItem } from './items.ts'
import { fetchAhead } from './left-behind.ts'
import { lookInto, type Gaps } from './submodules.ts'
import { realSkills, walkBelow, type Walk } from './walk.ts'
import { describeUnread, fetchDocuments } from './within-budget.ts'

export interface Scan extends Pick<Walk, 'pluginRoots' | 'passedOver'> {
  /** A decoy has `undeclared` set. */
  readonly items: FoundItem[]
  /** Markdown of a large repository that was not fetched. */
  readonly unread: LeftOut[]
}

/** A file without the frontmatter of an agent, which its neighbours may yet show to be one. */
interface PlainFile {
  readonly path: string
  readonly readsLikeAgent: boolean
}

const ITEM_FOLDER = /(?:^|\/)(?:skills|commands|(?:sub-?)?agents)\//
const PERSONA = /^(?:#+ System Prompt\s*$|You(?: are|'re) (?:an?|the) )/im

/** Given what is `wanted`, it may leave a large repository's other documents unread. */
export async function findItems(
  snapshot: Snapshot,
  root: string,
  gaps?: Gaps,
  wanted?: readonly string[],
): Promise<Scan> {
  const { fileSystem } = snapshot
  const walk = await lookInto(snapshot, () => walkBelow(fileSystem, root), gaps)
  const isSkill = fileSystem.has(joinPath(root, SKILL_FILE))
  const skills = realSkills(walk, root)
  if (isSkill && skills.length === 0 && !fileSystem.isFolder(joinPath(root, 'skills')))
    return { items: [skillAt(root)], pluginRoots: [], passedOver: [], unread: [] }
  const own = isSkill ? [await collectionRoot(snapshot, root, skills)] : []
  // A file that cannot be read is no item, but one that could not be fetched may well be.
  const loose = walk.loose.filter((path) => !isAmongDocs(root, path))
  const unread = new Set(await fetchLoose(snapshot, root, { ...walk, loose }, wanted))
  const files = await Promise.all(
    loose.filter((path) => !unread.has(path)).map((path) => classifyFile(snapshot, root, path)),
  )
  const known = files.filter((file) => file !== undefined && 'kind' in file)
  const plain = files.filter((file) => file !== undefined && 'readsLikeAgent' in file)
  const items = [...own, ...walk.skills.map(skillAt), ...known, ...plainAgents(plain, known, root)]
  return { ...walk, items: markDecoys(items, root), unread: describeUnread(root, [...unread]) }
}

/** Gives the files that stay on their server. */
async function fetchLoose(
  { fileSystem }: Snapshot,
  root: string,
  { loose, skills }: Walk,
  wanted?: readonly string[],
): Promise<string[]> {
  if (!fileSystem.isPartial) return []
  const { likely = [], documents = [] } = Object.groupBy(loose, (path) =>
    ITEM_FOLDER.test(joinPath(nameOf(root), below(path, root))) ? 'likely' : 'documents',
  )
  // Where nothing else is to be had, the documents are what the source was named for.
  const takesAll = !wanted || likely.length + skills.length === 0
  await fetchAhead(fileSystem, takesAll ? loose : likely)
  return takesAll ? [] : fetchDocuments(fileSystem, root, documents, wanted)
}

/** Some repositories keep one skill in two places, to suit more than one tool. */
async function collectionRoot(
  snapshot: Snapshot,
  root: string,
  skills: readonly string[],
): Promise<FoundItem> {
  const item = skillAt(root)
  const content = await readContent(snapshot, item.file).catch(() => undefined)
  const copy = skills.find((folder) => nameOf(folder) === content?.document.fields.name)
  return { ...item, undeclared: copy && `${copy} has the same skill.` }
}

/** One sign has a file offered, and both have it ticked: how it reads, and the agents beside it. */
function plainAgents(
  files: readonly PlainFile[],
  known: readonly FoundItem[],
  root: string,
): FoundItem[] {
  const agentFolders = new Set(
    known
      .filter(({ kind, undeclared }) => kind === 'agent' && !undeclared)
      .map(({ path }) => parentOf(path)),
  )
  return files.flatMap(({ path, readsLikeAgent }) => {
    const isAmongAgents = agentFolders.has(parentOf(path))
    if (readsLikeAgent && isAmongAgents) return fileItem('agent', path)
    // The root has all kinds of documents.
    if (!readsLikeAgent && (!isAmongAgents || parentOf(path) === root)) return []
    const sign = readsLikeAgent ? 'reads like an agent' : 'lies among agents'
    return {
      ...fileItem('agent', path),
      undeclared: `It ${sign}, but lacks the frontmatter of one.`,
    }
  })
}

async function classifyFile(
  snapshot: Snapshot,
  root: string,
  path: string,
): Promise<FoundItem | PlainFile | undefined> {
  const folders = [nameOf(root), ...below(parentOf(path), root).split('/')].filter(Boolean)
  if (folders.at(-1) === 'skills') {
    const isCopy = snapshot.fileSystem.has(joinPath(parentOf(path), stemOf(path), SKILL_FILE))
    return {
      ...fileItem('skill', path),
      undeclared: isCopy ? 'The folder beside it has the same skill.' : undefined,
    }
  }
  const holder = folders.findLast((folder) => /^(commands|(sub-?)?agents)$/.test(folder))
  if (holder) return fileItem(holder === 'commands' ? 'command' : 'agent', path)

  const content = await readContent(snapshot, path).catch(() => undefined)
  const fields = content?.document.fields ?? {}
  if (!fields.name || !fields.description) {
    if (!content || folders.includes('skills')) return undefined
    return { path, readsLikeAgent: PERSONA.test(withoutCode(content.document.body)) }
  }
  const hasAgentKeys = ['tools', 'model', 'color'].some((key) => key in fields)
  if (folders.includes('skills') && !hasAgentKeys) return fileItem('skill', path)
  const isPersona = hasAgentKeys || /\bYou(?: are|'re) /.test(content?.document.body ?? '')
  return {
    ...fileItem('agent', path),
    undeclared: isPersona ? undefined : 'Only its frontmatter looks like an agent.',
  }
}

/** `docs/commands` describes commands; `commands/docs` is a group of them. */
function isAmongDocs(root: string, path: string): boolean {
  const outermost = below(parentOf(path), root)
    .split('/')
    .find((folder) => /^(docs?|skills|commands|(sub-?)?agents)$/i.test(folder))
  return /^docs?$/i.test(outermost ?? '')
}

/** A guide quotes prompts, and an agent begins with its own. */
function withoutCode(body: string): string {
  return body.slice(0, 5000).replace(/^```[^]*?(?:^```|$(?![^]))/gm, '')
}

function markDecoys(items: readonly FoundItem[], root: string): FoundItem[] {
  const marked = items.map((item) => {
    const folder = parentOf(item.path)
    const reason = isFolderItem(item)
      ? decoySkillReason(item.path, root)
      : isWithin(folder, root) && decoyReason(below(folder, root))
    return { ...item, undeclared: reason || item.undeclared }
  })
  if (marked.some((item) => !item.undeclared)) return marked

  // Everything lies in tools' folders, so those are the content: take one copy of each item.
  const rank = ({ path }: FoundItem): number => (/(^|\/)\.claude\//.test(path) ? 0 : 1)
  const taken = new Set<string>()
  return marked
    .toSorted((a, b) => rank(a) - rank(b))
    .map((item) => {
      const identity = `${item.kind}/${stemOf(item.path)}`
      if (item.undeclared !== OTHER_TOOL || taken.has(identity)) return item
      taken.add(identity)
      return { ...item, undeclared: undefined }
    })
}
