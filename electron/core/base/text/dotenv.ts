// `.env` as python-dotenv reads it, which is not as Node does: `a#b` is one value, and `${A}` expands.
const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([^\s=#]+)[ \t]*=[ \t]*(?:'((?:\\'|[^'])*)'|"((?:\\"|[^"])*)"|(.*))/gm
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' }

export function parseDotenv(
  text: string,
  environment: Readonly<Record<string, string | undefined>>,
): Record<string, string> {
  const values: Record<string, string> = {}
  for (const [, name = '', single, double, bare = ''] of text.matchAll(ASSIGNMENT)) {
    const value =
      single?.replace(/\\([\\'])/g, '$1') ??
      double?.replace(/\\([\\'"nrt])/g, (_, letter: string) => ESCAPES[letter] ?? letter) ??
      bare.replace(/\s+#.*/, '').trim()
    values[name] = value.replace(
      /\$\{([^}:]*)(?::-([^}]*))?\}/g,
      (_, other: string, fallback = '') => values[other] ?? environment[other] ?? String(fallback),
    )
  }
  return values
}
