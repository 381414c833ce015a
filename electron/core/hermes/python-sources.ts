// The Python in `hermes-plugins/`, which the bundler puts into the program as text.
const ROOT = '../../../hermes-plugins/'

function sources(): Record<string, string> {
  return import.meta.glob<string>(['../../../hermes-plugins/**/*.{py,yaml,json}', '!**/tests/**'], {
    query: '?raw',
    import: 'default',
    eager: true,
  })
}

export function pythonSource(file: string): string {
  return sources()[ROOT + file] ?? ''
}

/** The files of one plugin, by name. */
export function pluginSources(folder: string): Map<string, string> {
  const prefix = `${ROOT}${folder}/`
  return new Map(
    Object.entries(sources())
      .filter(([file]) => file.startsWith(prefix))
      .map(([file, text]) => [file.slice(prefix.length), text]),
  )
}
