import { hermesVariables, readEnvFile, type Variables } from '../hermes/config.ts'
import type { Home } from '../hermes/home.ts'
import { requireStorable } from '../store/env-file.ts'

/** Gives secrets their names in `.env`. A variable that has another value is never reused. */
export class SecretVariables {
  /** What `.env` has yet to get. */
  readonly added: Record<string, string> = {}
  readonly #saved: Variables
  readonly #all: Variables

  constructor(home: Home) {
    this.#saved = readEnvFile(home)
    this.#all = hermesVariables(home)
  }

  has(secret: string): boolean {
    return Object.values({ ...this.#saved, ...this.added }).includes(secret)
  }

  /** `known` is a name that is taken only if the user has this very secret under it. */
  nameFor(secret: string, words: readonly string[], known = ''): string {
    const base = variableName(words)
    const valueOf = (name: string): string => this.added[name] ?? this.#all[name] ?? secret
    let name = this.#all[known] === secret ? known : base
    for (let number = 2; valueOf(name) !== secret; number += 1) name = `${base}_${number}`
    if (this.#saved[name] !== secret) this.added[name] = requireStorable(name, secret)
    return name
  }

  get notes(): string[] {
    const names = Object.keys(this.added)
    return names.length > 0 ? [`Saved in Hermes' .env: ${names.join(', ')}.`] : []
  }
}

export function variableName(words: readonly string[]): string {
  return words
    .filter(Boolean)
    .join('_')
    .toUpperCase()
    .replace(/[^A-Z\d]+/g, '_')
}
