import type { Command } from 'commander'
import { pasteableOn, unescapeWord } from '../../shared/command-line.ts'

/** The tag for every printed command that has a name or path in it. */
export const pasteable = pasteableOn(process.platform)

/** Reads what `pasteable` escaped. It comes after parsing, so that no name is taken for a flag. */
export function readEscaped(program: Command, command: Command): void {
  const { escaped, hermesHome } = program.opts<{ escaped?: boolean; hermesHome?: string }>()
  if (!escaped) return
  command.processedArgs = command.processedArgs.map(unescaped)
  program.setOptionValue('hermesHome', unescaped(hermesHome))
}

function unescaped(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unescaped)
  return typeof value === 'string' ? unescapeWord(value) : value
}
