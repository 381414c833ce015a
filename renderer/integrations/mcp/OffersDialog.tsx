import { useEffect, useEffectEvent, useState, type ReactElement } from 'react'
import type { McpOffer } from '../../../shared/mcp.ts'
import { revealHidden } from '../../../shared/scan.ts'
import { useAction } from '../../app/use-action.ts'
import { useChange } from '../../app/use-change.ts'
import { announce } from '../../history/announce.ts'
import { RESTART_NOTE } from '../../proposal/store.ts'
import { AllowButton } from '../../review/AllowButton.tsx'
import { ScanSummary } from '../../review/ScanSummary.tsx'
import { ActionResult } from '../../ui/ActionResult.tsx'
import { Button, Checkbox } from '../../ui/controls.tsx'
import { Dialog } from '../../ui/Dialog.tsx'
import { Notice } from '../../ui/feedback.tsx'
import { FieldRow, Select, TextInput } from '../../ui/fields.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { SourceView } from '../../ui/MarkdownView.tsx'
import { Facts } from '../../ui/panes.tsx'

/** With an `entry`, it looks there at once. */
export function OffersDialog({
  entry,
  onClose,
}: {
  entry: string
  onClose: () => void
}): ReactElement {
  const [from, setFrom] = useState(entry)
  const offers = useAction('mcp.offers', 'Reading the plugin')
  const look = useEffectEvent(() => entry && void offers.run({ from: entry }))
  useEffect(() => void look(), [])
  const [first, ...others] = offers.result?.ok ? offers.result.value : []
  if (first) return <OfferReview offers={[first, ...others]} onClose={onClose} />
  return (
    <FormDialog
      title="Add a plugin's MCP server"
      verb="Look"
      canSubmit={from.trim() !== ''}
      action={offers}
      renderAnswer={() => <Notice title="It declares no MCP servers." />}
      onSubmit={() => void offers.run({ from: from.trim() })}
      onClose={onClose}
    >
      <TextInput
        label="Plugin"
        about="The name of one that you imported, a repository, or a folder."
        autoFocus
        value={from}
        onChange={setFrom}
      />
    </FormDialog>
  )
}

function OfferReview({
  offers,
  onClose,
}: {
  offers: readonly [McpOffer, ...McpOffer[]]
  onClose: () => void
}): ReactElement {
  const start = (
    offer: McpOffer,
  ): { offer: McpOffer; name: string; file?: string; isSure?: boolean } => ({
    offer,
    name: offer.name,
    file: offer.files[0]?.path,
  })
  const [state, setState] = useState(start(offers[0]))
  const { offer, name, file, isSure = false } = state
  const allow = useChange('mcp.allow')
  const isDangerous = offer.report.verdict === 'dangerous'
  const labelOf = (one: McpOffer): string =>
    one.name === one.plugin ? one.name : `${one.name}, of ${one.plugin}`

  function submit(): void {
    allow.run({ server: offer.name, digest: offer.digest, name: name.trim() }, (outcome) => {
      announce(outcome, `Added ${name}, and did not start it`, RESTART_NOTE)
      onClose()
    })
  }

  return (
    <Dialog
      size="medium"
      title="Review an MCP server"
      subtitle={`From ${offer.address}`}
      status={!offer.isTrusted && 'It will be marked untrusted.'}
      onClose={onClose}
      cancel={<Button onPress={onClose}>Cancel</Button>}
      confirm={
        <AllowButton
          isDisabled={!name.trim() || (isDangerous && !isSure) || allow.progress !== undefined}
          onAllow={submit}
        >
          Allow this version
        </AllowButton>
      }
    >
      <div className="stack">
        <ActionResult action={allow} />
        <FieldRow>
          <Select
            label="Server"
            options={offers.map((one) => [labelOf(one), labelOf(one)])}
            value={labelOf(offer)}
            onChange={(label) =>
              setState(start(offers.find((one) => labelOf(one) === label) ?? offer))
            }
          />
          <TextInput
            label="Its name in Hermes"
            value={name}
            onChange={(text) => setState({ ...state, name: text })}
          />
        </FieldRow>
        <Facts
          facts={[['Runs or calls', <code key="target">{revealHidden(offer.target)}</code>]]}
        />
        {offer.reads.length > 0 && (
          <Notice tone="caution" title={`Hermes would hand it your ${offer.reads.join(', ')}.`} />
        )}
        <Notice title="A server runs with all your rights, and the scan cannot see into a package that it downloads." />
        <ScanSummary
          report={offer.report}
          onOpen={({ path }) => setState({ ...state, file: path })}
        />
        <Select
          label={`Files (${offer.files.length})`}
          options={offer.files.map(({ path }) => [path, revealHidden(path)])}
          value={file}
          onChange={(path) => setState({ ...state, file: path })}
        />
        <SourceView
          text={revealHidden(
            offer.files.find(({ path }) => path === file)?.text ?? 'This file is not text.',
          )}
        />
        {isDangerous && (
          <Checkbox isSelected={isSure} onChange={(is) => setState({ ...state, isSure: is })}>
            I have read the findings, and want it all the same
          </Checkbox>
        )}
      </div>
    </Dialog>
  )
}
