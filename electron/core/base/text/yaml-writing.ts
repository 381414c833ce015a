// Plain data as YAML that versions 1.1 and 1.2 read alike.
import { isFields } from './json.ts'
import { yamlText } from './yaml.ts'

export function flowText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flowText).join(', ')}]`
  if (isFields(value))
    return `{${Object.entries(value)
      .map(([key, own]) => `${flowText(key)}: ${flowText(own)}`)
      .join(', ')}}`
  if (typeof value !== 'string') return JSON.stringify(value)
  const text = yamlText(value)
  return text === value && /[,[\]{}?:]/.test(value) ? JSON.stringify(value) : text
}

/** A mapping is indented by `step`, and the dashes of a list by `listStep`. */
export function blockLines(value: unknown, step = 2, listStep = step): string[] {
  if (Array.isArray(value)) return value.map((item) => `- ${lineText(item)}`)
  return Object.entries(isFields(value) ? value : {}).flatMap(([key, own]) => {
    const inner = blockLines(own, step, listStep)
    const indent = ' '.repeat(Array.isArray(own) ? listStep : step)
    return inner.length > 0
      ? [`${yamlText(key)}:`, ...inner.map((line) => indent + line)]
      : [`${yamlText(key)}: ${lineText(own)}`]
  })
}

function lineText(value: unknown): string {
  return typeof value === 'string' ? yamlText(value) : flowText(value)
}
