const WIDE = /[\u2E80-\uD7FF\uF900-\uFAFF]/g

/** For budgets, where no tokenizer is worth loading: four letters, or one East Asian character. */
export function estimateTokens(text: string): number {
  const wide = text.match(WIDE)?.length ?? 0
  return wide + Math.ceil((text.length - wide) / 4)
}
