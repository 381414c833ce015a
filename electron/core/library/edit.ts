// Edits that the user makes to a skill in the app.
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { SatchelError } from '../errors.ts'
import type { Home } from '../hermes/home.ts'
import { MAX_DESCRIPTION_LENGTH, SKILL_FILE } from '../hermes/rules.ts'
import { ancestorsOf, below, contains, entryAt, joinPath, toSlashes } from '../paths.ts'
import { fileTransaction } from '../store/file-changes.ts'
import { NO_CHANGES } from '../store/records.ts'
import { skillFolder } from '../store/staging.ts'
import { readState } from '../store/state.ts'
import type { Transaction } from '../store/store.ts'
import { fileIn, readTree, sha256 } from '../store/tree.ts'
import { decodeText, encodeText } from '../text/encoding.ts'
import { parseMarkdown, renderMarkdown, withField } from '../text/frontmatter.ts'

export function planDescription(home: Home, directory: string, description: string): Transaction {
  const text = description.replace(/\s+/g, ' ').trim()
  if (!text || text.length > MAX_DESCRIPTION_LENGTH)
    throw new SatchelError(
      'bad-input',
      `A description has from 1 to ${MAX_DESCRIPTION_LENGTH} characters.`,
      `This one has ${text.length}.`,
    )
  const file = path.join(directory, SKILL_FILE)
  const decoded = decodeText(readFileSync(file))
  if (!decoded)
    throw new SatchelError('bad-item', `${file} is not text.`, 'Save it as UTF-8 first.')
  const edited = renderMarkdown(withField(parseMarkdown(decoded.text), 'description', text))
  return planSkillFile(
    home,
    directory,
    encodeText({ ...decoded, text: edited }),
    `Edit the description of ${path.basename(directory)}`,
  )
}

/** Replaces a SKILL.md. It counts as the user's edit, and so survives updates. */
export function planSkillFile(
  home: Home,
  directory: string,
  data: Buffer,
  title: string,
): Transaction {
  const own = contains(home.skills, directory)
    ? toSlashes(path.relative(home.skills, directory))
    : ''
  const key = [own, ...ancestorsOf(own)].findLast(
    (folder) => folder && entryAt(path.join(home.skills, folder, SKILL_FILE)),
  )
  const tree = key ? readTree(skillFolder(home, key)) : null
  const old = fileIn(tree, joinPath(below(own, key ?? ''), SKILL_FILE))
  // An external or linked skill has no versions in History, so it is changed as a plain file.
  if (!key || !tree || !old || old.mode === 'link')
    return fileTransaction(home, title, [{ path: path.join(directory, SKILL_FILE), data }])

  const { revision, items } = readState(home)
  const before = { key, tree, record: items.get(key) ?? null }
  const after = {
    ...before,
    tree: tree.map((file) => (file === old ? { ...file, hash: sha256(data) } : file)),
  }
  return {
    ...NO_CHANGES,
    title,
    revision,
    skills: old.hash === sha256(data) ? [] : [{ before, after }],
    contents: new Map([[sha256(data), data]]),
  }
}
