import type { MarkdownDocument } from '../../base/text/frontmatter.ts'
import { asTextList } from '../../base/text/json.ts'
import { yamlText } from '../../base/text/yaml.ts'
import { PERSONA_HEADING } from '../../hermes/rules.ts'
import type { SourceItem } from '../../sources/items.ts'
import { cutDescription } from './skill-document.ts'
import { agentTools, type AgentTools } from './toolsets.ts'

export interface AgentContext {
  readonly entry: string
  readonly name: string
  /** What the placeholders in the persona mean, a sentence each. */
  readonly meanings: readonly string[]
  readonly notes: Set<string>
}

/** A skill that tells Hermes to hand the work to a child with the agent's persona. */
export function delegationSkill(
  item: SourceItem,
  document: MarkdownDocument,
  { entry, name, meanings, notes }: AgentContext,
): string {
  const tools = agentTools(document.fields)
  const fullDescription = item.description || `Delegate a task to the ${item.name} agent.`
  const description = cutDescription(fullDescription)
  const warning = `Upstream tools not mapped to Hermes toolsets: ${tools.unmapped.join(', ')}`
  if (tools.unmapped.length > 0) notes.add(`${warning}.`)
  if (document.repaired) notes.add('Its frontmatter was not valid YAML, and was read leniently.')

  const skills = asTextList(document.fields.skills).join(', ').replace(/\s+/g, ' ')
  const closing = [
    ...toolRules(tools),
    ...(skills ? [`Load these skills first with skill_view: ${skills}.`] : []),
    ...meanings,
  ]
  return [
    '---',
    `name: ${yamlText(name)}`,
    `description: ${yamlText(description)}`,
    'version: 1.0.0',
    'metadata:',
    '  hermes:',
    `    source: ${yamlText(entry)}`,
    '    source_kind: agent',
    `    upstream_name: ${yamlText(item.name.slice(0, 256))}`,
    `    toolsets:${tools.toolsets.length === 0 ? ' []' : ''}`,
    ...tools.toolsets.map((toolset) => `    - ${toolset}`),
    '---',
    '',
    '> **Delegation skill**, made from a Claude Code agent. Hand the work to a child by calling',
    '> `delegate_task` with `tasks: [{goal, context}]`:',
    '> - `goal`: what the user wants, complete in itself, since the child cannot see this conversation.',
    `> - \`context\`: all the text under Persona below, verbatim${closing.length > 0 ? ', and then:' : '.'}`,
    ...closing.map((line) => `>   - ${line}`),
    '>',
    '> If you cannot delegate, take on the persona and do the work yourself.',
    '',
    ...(tools.unmapped.length > 0 ? [`> ⚠️ ${warning}`, ''] : []),
    ...(description === fullDescription ? [] : ['## When to use', '', fullDescription, '']),
    PERSONA_HEADING,
    '',
    document.body.replace(/^(\r?\n)+/, ''),
  ].join('\n')
}

/** A child inherits all its parent's tools, so a limit can only be asked for. */
function toolRules({ allowed, disallowed, toolsets }: AgentTools): string[] {
  const rules =
    disallowed.length > 0 ? [`Use nothing like these tools: ${disallowed.join(', ')}.`] : []
  if (allowed === undefined) return rules
  if (allowed.length === 0) return ['Use no tools.']
  return [
    `Keep to Hermes' ${toolsets.join(', ')} tools, for what these do: ${allowed.join(', ')}.`,
    ...rules,
  ]
}
