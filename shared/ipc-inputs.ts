// The parts that the inputs of calls are made of.
import { z } from 'zod'
import { MODES } from './compose.ts'
import { HOOKS } from './hooks.ts'
import { LOAD_MODES } from './modes.ts'
import type { PlanRequest } from './plan.ts'
import { TARGETS } from './taps.ts'

export const text = z.string().min(1).max(8192)
export const texts = z.array(text).readonly()
export const nothing = z.undefined()
const commitId = z.string().regex(/^[0-9a-f]{7,64}$/i)

const source = z.strictObject({
  git: text.optional(),
  path: text.optional(),
  url: text.optional(),
  archive: text.optional(),
  index: text.optional(),
  npm: text.optional(),
  version: text.optional(),
  registry: text.optional(),
  sha256: text.optional(),
  branch: text.optional(),
  commit: text.optional(),
  subdir: text.optional(),
  plugin: text.optional(),
  only: z.literal('personal').optional(),
})

export const sourceRef = z.discriminatedUnion('type', [
  /** `part` counts the sources that the text names, from 0. */
  z.object({ type: z.literal('text'), text, part: z.int().nonnegative().optional() }),
  z.object({ type: z.literal('source'), source }),
  z.object({ type: z.literal('entry'), name: text }),
])
export type SourceRef = z.infer<typeof sourceRef>

const optionValues = z.record(text, z.string().max(8192))

/** `PlanRequest` is not inferred from this, since the package's types must stand without zod. */
export const planRequest = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('sync'),
    names: texts.optional(),
    retranslate: z.boolean().optional(),
    keepNames: texts.optional(),
  }),
  z.object({
    type: z.literal('import'),
    choices: z
      .array(z.object({ source, plugin: text, paths: texts, values: optionValues.optional() }))
      .readonly(),
    mode: z.enum(LOAD_MODES).optional(),
  }),
  z.object({ type: z.literal('dependency'), name: text, plugin: text }),
  z.object({ type: z.literal('frozen'), keepEdits: z.boolean().optional() }),
  z.object({ type: z.literal('configure'), name: text, values: optionValues }),
  z.object({ type: z.literal('select'), name: text, paths: texts }),
  z.object({
    type: z.literal('pin'),
    name: text,
    commit: commitId.nullable(),
  }),
  z.object({ type: z.literal('remove'), name: text }),
  z.object({
    type: z.literal('install'),
    references: texts,
    target: z.enum(TARGETS).optional(),
    project: text.optional(),
    reviewAll: z.boolean().optional(),
    shownAt: commitId.optional(),
  }),
  z.object({ type: z.literal('learned'), text: z.string().optional() }),
  z.object({ type: z.literal('uninstall'), key: text }),
  z.object({ type: z.literal('take-over'), name: text }),
  z.object({ type: z.literal('review'), name: text }),
]) satisfies z.ZodType<PlanRequest>

/** Empty for a skill whose folder has become a link. */
export const filePath = z.string().max(8192)
export const entryId = z.int().positive()
export const contentHash = z.hash('sha256').nullable()
export const resolution = z.union([
  z.enum(['mine', 'theirs', 'both']),
  z.object({ text: z.string() }),
])

export const approvals = z.array(z.object({ key: text, digest: z.hash('sha256') })).min(1)

export const reversalRequest = z.discriminatedUnion('type', [
  z.object({ type: z.literal('undo'), id: entryId.optional() }),
  z.object({
    type: z.literal('restore'),
    id: entryId,
    key: text,
    side: z.enum(['before', 'after']),
  }),
])

export const trial = { request: z.string().max(1_000_000), mode: z.enum(MODES) }
export const hook = z.enum(HOOKS)

const mcpDraft = z.object({
  name: z.string(),
  command: z.array(z.string()).readonly().optional(),
  url: z.string().optional(),
  usesSse: z.boolean().optional(),
  marks: z.record(z.string(), z.boolean()).optional(),
  variables: z
    .array(z.object({ name: z.string(), value: z.string(), isSecret: z.boolean().optional() }))
    .readonly(),
})
export const mcpPaste = z.object({
  text: z.string(),
  name: z.string().optional(),
  secrets: texts.optional(),
})
export const mcpChange = z.discriminatedUnion('type', [
  z.object({ type: z.literal('add'), draft: mcpDraft }),
  z.object({ type: z.literal('edit'), name: text, draft: mcpDraft }),
  mcpPaste.extend({ type: z.literal('paste') }),
  z.object({ type: z.literal('remove'), name: text }),
  z.object({ type: z.literal('switch'), name: text, enabled: z.boolean() }),
  z.object({
    type: z.literal('tools'),
    name: text,
    tools: texts.nullable(),
    offered: texts.optional(),
  }),
])
export const maybeText = z.string().max(8192).optional()
export const draft = z.object({
  directory: text.optional(),
  text: z.string(),
  original: z.string().optional(),
})
