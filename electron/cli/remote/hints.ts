import type { Command } from 'commander'
import { pasteable } from '../pasteable.ts'

/** Gives the address to each command that a line proposes. Pasted without it, it would act on the local home. */
export function addressing(address: string, command: Command): (line: string) => string {
  if (command.parent) return addressing(address, command.parent)
  const names = command.commands.map((one) => one.name()).join('|')
  const proposed = new RegExp(`(?<=^ *|: |["(])satchel(?= (?:${names})(?![\\w-]))`, 'g')
  return (line) => line.replace(proposed, () => pasteable`satchel --hermes-home ${address}`)
}
