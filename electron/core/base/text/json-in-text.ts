const OPENING = /\{\s*"|\[\s*[{"\]]/g
const TOKEN = /"(?:[^"\\]|\\[^])*("|$)|[{}[\]]/g
const MAX_TRIES = 200

/** The JSON objects and lists in a text, in order. One that is cut short keeps its whole members. */
export function jsonValuesIn(text: string): unknown[] {
  const values: unknown[] = []
  let readUntil = 0
  for (const { index } of text.matchAll(OPENING).take(MAX_TRIES)) {
    if (index < readUntil) continue
    const { json, length } = balanced(text.slice(index))
    try {
      values.push(
        JSON.parse(json.replace(/,\s*(?=[}\]]\s*(?:[,}\]]|$))/g, '').replace(/\p{Cc}/gu, ' ')),
      )
      readUntil = index + length
    } catch {
      // Prose that only looked like JSON. There may be some inside it.
    }
  }
  return values
}

/** Up to the bracket that closes the first, or else closed after the last whole member. */
function balanced(text: string): { json: string; length: number } {
  const closers: string[] = []
  let whole = { json: '', length: 0 }
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '{' || token === '[') closers.unshift(token === '{' ? '}' : ']')
    else if (token === closers[0]) {
      closers.shift()
      whole = { json: text.slice(0, index + 1) + closers.join(''), length: index + 1 }
      if (closers.length === 0) break
    }
  }
  return whole
}
