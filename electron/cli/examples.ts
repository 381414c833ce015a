import type { Command } from 'commander'

/** Shown by `--help`. A test runs them all, in this order. */
export const EXAMPLES: readonly string[] = [
  'discover acme/plugins',
  'add acme/plugins --plugin release-kit --allow-community',
  'sync --dry-run',
  'pin release-kit',
  'unpin release-kit',
  'lock',
  'sync --frozen',
  'check',
  'list --json',
  'inspect release-kit',
  'tap add acme/skills',
  'search tea',
  'install hermes://acme/skills/tea --allow-community',
  'scan ./downloaded-skill',
  'review',
  'plugin-hooks list',
  'plugin-hooks off --all',
  'trust add acme',
  'status --all',
  'diff release-notes',
  'activity',
  'activity approval on',
  'history release-notes',
  'compose "write the notes for our next release" --offline',
  'checks add "write the release notes" --expect release-notes',
  'checks run',
  'hook install composer',
  'hermes forget --dry-run',
  'doctor',
  'doctor --fix --dry-run',
  'budget release-kit',
  'disable release-notes',
  'enable --plugin release-kit',
  'sets create Release --plugin release-kit',
  'sets use Release --dry-run',
  'bundles create ship release-notes',
  'backup create hermes.satchel',
  'backup open hermes.satchel --mine --dry-run',
  'copy release-notes --to work',
  'rename release-notes notes --dry-run',
  'move release-notes --to writing --dry-run',
  'delete release-notes --dry-run',
  'archived',
  'mcp add memory -- npx -y @modelcontextprotocol/server-memory',
  'mcp export memory',
  'export --dir ./my-skills --plugin',
  'send release-notes --target claude',
  'agents key',
  'undo',
]

const FIRST_STEPS = ['discover', 'add', 'sync', 'doctor']

export function addExamples(program: Command): void {
  const show = (command: Command, examples: readonly string[]): void => {
    if (examples.length > 0)
      command.addHelpText(
        'after',
        ['\nExamples:', ...examples.map((example) => `  satchel ${example}`)].join('\n'),
      )
  }
  const visit = (command: Command, words: string): void => {
    show(
      command,
      EXAMPLES.filter((example) => `${example} `.startsWith(words)),
    )
    for (const child of command.commands) visit(child, `${words}${child.name()} `)
  }
  for (const command of program.commands) visit(command, `${command.name()} `)
  show(
    program,
    FIRST_STEPS.flatMap((name) => EXAMPLES.find((example) => example.startsWith(name)) ?? []),
  )
}
