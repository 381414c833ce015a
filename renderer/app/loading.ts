const underWay = new Set<Promise<unknown>>()

/** Counts it among the reads that the screen waits for. */
export function noteLoading<T>(loading: Promise<T>): Promise<T> {
  underWay.add(loading)
  return loading.finally(() => underWay.delete(loading))
}

/** Waits until the screen has caught up with the last `refresh`. */
export async function untilLoaded(): Promise<void> {
  // Views ask in their effects.
  await new Promise((resolve) => setTimeout(resolve))
  while (underWay.size > 0) await Promise.all(underWay)
}

/** A call to a home that was left is never answered. */
export function forgetLoading(): void {
  underWay.clear()
}
