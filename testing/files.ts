import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
  existsSync,
} from 'node:fs'
import path from 'node:path'

/** Null deletes. */
export type FileSpec = string | Buffer | null | { link: string } | { executable: string }
export type Files = Record<string, FileSpec>

export function writeFiles(folder: string, files: Files): string {
  for (const [name, spec] of Object.entries(files)) {
    const file = path.join(folder, name)
    rmSync(file, { recursive: true, force: true })
    if (spec === null) continue
    mkdirSync(path.dirname(file), { recursive: true })
    if (typeof spec === 'string' || Buffer.isBuffer(spec)) writeFileSync(file, spec)
    else if ('link' in spec) symlinkSync(spec.link, file)
    else {
      writeFileSync(file, spec.executable)
      chmodSync(file, 0o755)
    }
  }
  return folder
}

/** Every file below a folder, one character for each byte, so that equal means identical. */
export function readFiles(folder: string): Record<string, string> {
  if (!existsSync(folder)) return {}
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).toSorted()
  return Object.fromEntries(
    names.flatMap((name) => {
      const file = path.join(folder, name)
      const stats = lstatSync(file)
      if (stats.isDirectory()) return []
      const content = stats.isSymbolicLink()
        ? `-> ${readlinkSync(file)}`
        : readFileSync(file, 'latin1')
      return [[name.split(path.sep).join('/'), content]]
    }),
  )
}

export function skill(name: string, body = `How to ${name}.\n`): string {
  return `---\nname: ${name}\ndescription: About ${name}.\n---\n\n${body}`
}

/** A skill of nine paragraphs, some of them replaced, so that edits can lie apart or collide. */
export function longSkill(
  name: string,
  replaced: Record<number, string> = {},
  topic = name,
): string {
  const steps = Array.from({ length: 9 }, (_, n) => replaced[n + 1] ?? `Step ${n + 1} of ${topic}.`)
  return skill(name, `${steps.join('\n\n')}\n`)
}

export function agent(name: string, extra = '', persona = `You are ${name}.\n`): string {
  return `---\nname: ${name}\ndescription: Acts as ${name}.\n${extra}---\n\n${persona}`
}

export function pluginManifest(fields: object, folder = '.'): Files {
  return { [`${folder}/.claude-plugin/plugin.json`]: JSON.stringify(fields) }
}

export function marketplace(plugins: object[], extra: object = {}): Files {
  return {
    '.claude-plugin/marketplace.json': JSON.stringify({ name: 'market', plugins, ...extra }),
  }
}
