// The rtk hook in the real Hermes, beside hermes-rtk-hook's mapping, on the same recorded output.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import TABLE from '../hermes-plugins/satchel_rtk/filters.json' with { type: 'json' }
import type { RtkSample } from '../shared/rtk.ts'
import { Hermes } from '../testing/hermes.ts'
import { RTK, RTK_SAMPLES, rtkSample, terminalOutput } from '../testing/rtk.ts'
import { Sandbox } from '../testing/sandbox.ts'
import { median } from './measure.ts'

interface Outcome {
  readonly sample: RtkSample
  readonly ours: string
  readonly theirs: string
}

export async function benchRtk(): Promise<void> {
  if (!existsSync(RTK)) return console.log('Skipped: rtk needs Python 3.11 to 3.13.')
  using box = new Sandbox()
  await box.satchel('hook', 'install', 'rtk', '--program', RTK)
  const hermes = new Hermes(box)
  const results = await hermes.runHooks(...RTK_SAMPLES.map((sample) => terminalOutput(sample)))
  const outcomes = RTK_SAMPLES.map((sample, at): Outcome => {
    const [text] = results[at]?.returned ?? []
    return {
      sample,
      ours: typeof text === 'string' ? text : sample.output,
      theirs: byFirstWords(sample),
    }
  })
  console.table({
    ...Object.fromEntries(
      TABLE.map(({ id, command }) => [
        id,
        summarise(
          outcomes.filter(
            ({ sample }) =>
              sample.command.includes(command) &&
              (command.includes(' ') || sample.command.split(' ').includes(command)),
          ),
        ),
      ]),
    ),
    total: summarise(outcomes),
    'total, passing only': summarise(outcomes.filter(({ sample }) => !sample.failure)),
  })
  console.log('Each sample that is shortened')
  console.table(
    Object.fromEntries(
      outcomes
        .filter(({ sample, ours }) => ours !== sample.output)
        .map((one) => [one.sample.command, summarise([one]).saved]),
    ),
  )

  const time = async (sample: RtkSample): Promise<string> =>
    median(
      (await hermes.runHooks(...Array.from({ length: 200 }, () => terminalOutput(sample)))).map(
        ({ ms }) => ms,
      ),
    ).toFixed(3)
  const pytest = rtkSample('pytest -v')
  console.table({
    'pytest -v, shortened (ms)': await time(pytest),
    'grep, shortened (ms)': await time(rtkSample('grep -rn logger services')),
    'another command (ms)': await time({ ...pytest, command: 'ls -la' }),
    'a pipeline (ms)': await time({ ...pytest, command: 'cd app && pytest -v | tail -20' }),
    'another shape (ms)': await time(rtkSample('rg logger services')),
  })
}

/** hermes-rtk-hook goes by the first words alone, and takes any answer that is not empty. */
function byFirstWords({ command, output }: RtkSample): string {
  const filter = TABLE.find((one) => `${command} `.startsWith(`${one.command} `))
  return (
    (filter &&
      spawnSync(RTK, ['pipe', '-f', filter.id], { input: output, encoding: 'utf8' }).stdout) ||
    output
  )
}

function summarise(
  outcomes: readonly Outcome[],
): Record<'tokens' | 'saved' | 'hidden' | 'theirs: saved' | 'theirs: hidden', string | number> {
  const tokens = (textOf: (outcome: Outcome) => string): number =>
    outcomes.reduce((sum, outcome) => sum + countTokens(textOf(outcome)), 0)
  const raw = tokens(({ sample }) => sample.output)
  const saved = (side: 'ours' | 'theirs'): string =>
    `${Math.round(100 - (100 * tokens((outcome) => outcome[side])) / raw)}%`
  const failures = outcomes.filter(({ sample }) => sample.failure)
  const hidden = (side: 'ours' | 'theirs'): string =>
    `${failures.filter((outcome) => !outcome[side].includes(outcome.sample.failure ?? '')).length} of ${failures.length}`
  return {
    tokens: raw,
    saved: saved('ours'),
    hidden: hidden('ours'),
    'theirs: saved': saved('theirs'),
    'theirs: hidden': hidden('theirs'),
  }
}
