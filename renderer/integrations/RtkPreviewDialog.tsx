import { useEffect, useState, type ReactElement } from 'react'
import type { RtkCase, RtkPreview, RtkSample } from '../../shared/rtk.ts'
import { estimateTokens } from '../../shared/tokens.ts'
import { useDraft } from '../app/use-draft.ts'
import { useQuery } from '../app/use-query.ts'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Loaded, Notice, ProgressView } from '../ui/feedback.tsx'
import { NumberInput, Select, TextInput } from '../ui/fields.tsx'
import { SourceView } from '../ui/MarkdownView.tsx'

const TYPING_PAUSE_MS = 250
const labelOf = ({ command, title }: RtkSample): string => `${command}: ${title}`
const caseOf = ({ command, output, code }: RtkCase): RtkCase => ({ command, output, code })
const tokensIn = (text: string): string =>
  `about ${estimateTokens(text).toLocaleString('en')} tokens`

export function RtkPreviewDialog({ onClose }: { onClose: () => void }): ReactElement {
  const samples = useQuery('rtk.samples', undefined)
  return (
    <Dialog
      size="full"
      title="What the model would read"
      subtitle="Pick a sample, or paste a command and its output. The plugin's own code decides."
      onClose={onClose}
      cancel={<Button onPress={onClose}>Done</Button>}
    >
      <Loaded result={samples}>{(all) => <Trial samples={all} />}</Loaded>
    </Dialog>
  )
}

function Trial({ samples }: { samples: readonly RtkSample[] }): ReactElement {
  const { values, edit } = useDraft(
    'rtk trial',
    caseOf(samples[0] ?? { command: '', output: '', code: 0 }),
    { mayHoldSecrets: true },
  )
  const { command, output, code } = values
  const [settled, setSettled] = useState(values)
  useEffect(() => {
    const timer = setTimeout(() => setSettled({ command, output, code }), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [command, output, code])
  const preview = useQuery('rtk.preview', settled)
  const isShown = (one: RtkCase): boolean =>
    one.command === command && one.output === output && one.code === code
  const sample = samples.find(isShown)

  return (
    <div className="rtk-preview">
      <div className="rtk-inputs">
        <Select
          label="Sample"
          placeholder="Your own"
          options={samples.map((one) => [labelOf(one), labelOf(one)])}
          value={sample && labelOf(sample)}
          onChange={(label) =>
            edit(caseOf(samples.find((one) => labelOf(one) === label) ?? values))
          }
        />
        <TextInput
          label="Command"
          isCode
          value={command}
          onChange={(text) => edit({ command: text })}
        />
        <NumberInput
          label="Exit code"
          step={1}
          value={code}
          onChange={(value) => edit({ code: value || 0 })}
        />
      </div>
      <TextInput
        label={`Output: ${tokensIn(output)}`}
        isCode
        rows={8}
        value={output}
        onChange={(text) => edit({ output: text })}
      />
      <section className="labelled" aria-label="Result">
        {preview && isShown(settled) ? (
          <Loaded result={preview}>{(value) => <Outcome preview={value} output={output} />}</Loaded>
        ) : (
          <ProgressView progress={{ message: 'Filtering' }} />
        )}
      </section>
    </div>
  )
}

function Outcome({
  preview: { text, reason },
  output,
}: {
  preview: RtkPreview
  output: string
}): ReactElement {
  if (text === undefined)
    return (
      <>
        <h3>The model reads the original</h3>
        <Notice title={reason} />
      </>
    )
  return (
    <>
      <h3>
        The model reads {tokensIn(text)}, {Math.round(100 - (100 * text.length) / output.length)}%
        fewer
      </h3>
      <SourceView text={text} />
    </>
  )
}
