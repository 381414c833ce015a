// Reads a capability tree in either of skill-retriever's forms.
import { statSync } from 'node:fs'
import path from 'node:path'
import { parse } from 'yaml'
import type { TreeSkill } from '../../../shared/compose.ts'
import { byteSize } from '../../../shared/words.ts'
import { errorMessage, SatchelError } from '../base/errors.ts'
import { replaceFile } from '../base/files.ts'
import { LIMITS } from '../base/limits.ts'
import { readPlainFile } from '../base/read-file.ts'
import { decodeText, isText } from '../base/text/encoding.ts'
import { asFields, asText, isFields, type Fields } from '../base/text/json.ts'
import type { Home } from '../hermes/home.ts'
import { treeFile } from './capability-tree.ts'

export function readTreeSource(file: string): TreeSkill[] {
  const refuse = (cause: string): SatchelError =>
    new SatchelError(
      'bad-input',
      `${file} is no capability tree: ${cause}`,
      'Give a YAML file with "children" or "domains" at its top.',
    )
  const stats = statSync(file, { throwIfNoEntry: false })
  if (!stats?.isFile()) throw refuse(stats ? 'it is not a file.' : 'it does not exist.')
  if (stats.size > LIMITS.fileBytes)
    throw refuse(`it is larger than ${byteSize(LIMITS.fileBytes)}.`)
  const data = readPlainFile(file)
  if (!isText(data)) throw refuse('it is not text.')
  let root: Fields
  try {
    root = asFields(parse(decodeText(data), { uniqueKeys: false, logLevel: 'error' }))
  } catch (error) {
    throw refuse(errorMessage(error).split('\n')[0] ?? '')
  }
  const skills = skillsBelow(root, [])
  if (skills.length === 0) throw refuse('it names no skill.')
  // Ids repeat in real trees. The first place counts.
  return [...Map.groupBy(skills, ({ name }) => name).values()].flatMap(([first]) => first ?? [])
}

export function importTree(home: Home, file: string): void {
  const source = path.resolve(file)
  replaceFile(treeFile(home), JSON.stringify({ source, skills: readTreeSource(source) }))
}

function skillsBelow(node: Fields, categories: readonly string[]): TreeSkill[] {
  if (categories.length > LIMITS.depth) return []
  const legacy = Object.entries({ ...asFields(node.domains), ...asFields(node.types) }).map(
    ([id, child]) => ({ id, ...asFields(child) }),
  )
  const children: Fields[] = [...listOf(node.children), ...legacy]
  return [
    ...listOf(node.skills).flatMap((skill) => skillOf(skill, node, categories)),
    ...children.flatMap((child) => {
      const below = skillsBelow(child, [
        ...categories,
        asText(child.name) ?? asText(child.id) ?? 'Other',
      ])
      // Some skills are written as nodes that hold nothing.
      return below.length === 0 && categories.length > 0 ? skillOf(child, node, categories) : below
    }),
  ]
}

function skillOf(skill: Fields, parent: Fields, categories: readonly string[]): TreeSkill[] {
  // A name with spaces is for display, and the id is what the skill is installed as.
  const name = /\s/.test(asText(skill.name) ?? ' ')
    ? (asText(skill.id) ?? asText(skill.name))
    : asText(skill.name)
  const description = [skill, parent]
    .map((one) => asText(one.description)?.trim())
    .find((text) => text && !/^[>|][+-]?$/.test(text))
  const url = asText(skill.github_url)
  return name
    ? [
        {
          name,
          description: description?.slice(0, 1024) ?? '',
          categories,
          url: url?.startsWith('https://') ? url : undefined,
        },
      ]
    : []
}

function listOf(value: unknown): Fields[] {
  return Array.isArray(value)
    ? value.map((item: unknown) => (isFields(item) ? item : { name: item }))
    : []
}
