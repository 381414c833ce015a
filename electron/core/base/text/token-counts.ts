/** Counts with the o200k tokenizer, which takes a moment to load and then stays in memory. */
export async function countEach(texts: readonly string[]): Promise<number[]> {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base')
  return texts.map((text) => countTokens(text, { disallowedSpecial: new Set() }))
}
