import { ArrowLeft, Wrench } from 'lucide-react'
import type { ReactElement } from 'react'
import type { DoctorFinding } from '../../shared/doctor.ts'
import { someOf } from '../../shared/words.ts'
import { shortPath } from '../app/store.ts'
import { editSkill } from '../editor/store.ts'
import { setModeOf } from '../library/actions.ts'
import { showSkill } from '../library/store.ts'
import { showPlugin } from '../plugins/store.ts'
import { revealing } from '../remote/files.ts'
import { Badge, Button } from '../ui/controls.tsx'
import { Notice } from '../ui/feedback.tsx'
import { DetailBody, DetailHeader, Facts } from '../ui/panes.tsx'
import { fixFindings } from './fix.ts'
import { TITLES } from './titles.ts'
import { TONES } from './tones.ts'

interface FindingProps {
  readonly finding: DoctorFinding
  /** The way back to its group, if it has one. */
  readonly onBack?: () => void
}

export function FindingDetail({ finding, onBack }: FindingProps): ReactElement {
  const {
    id,
    code,
    severity,
    name,
    path,
    message,
    fix,
    advice,
    isSkill,
    isSafe,
    risk,
    others,
    alternative,
  } = finding
  const [revealLabel, reveal] = revealing(path)
  return (
    <>
      <DetailHeader title={name} badges={<Badge tone={TONES[severity]}>{TITLES[code]}</Badge>}>
        {onBack && (
          <Button icon={ArrowLeft} onPress={onBack}>
            All of this kind
          </Button>
        )}
        {fix && (
          <Button variant="primary" icon={Wrench} onPress={() => fixFindings([id], `Fix ${name}`)}>
            Fix…
          </Button>
        )}
      </DetailHeader>
      <DetailBody>
        <Notice tone={TONES[severity]} title={message} />
        <Facts
          facts={[
            ['Where', <code key="path">{shortPath(path)}</code>],
            ['Hermes says', finding.hermesSays],
            ['Also', others && <code key="others">{someOf(others.map(shortPath))}</code>],
            [
              'Fix',
              fix &&
                `${fix}${isSafe ? '' : ' This one is your decision, and is not part of "Fix all".'}`,
            ],
            ['Mind', risk],
            [fix ? 'Or' : 'What to do', alternative?.fix ?? advice],
          ]}
        />
        <div className="cluster">
          {alternative && (
            <Button onPress={() => fixFindings([alternative.id], `Fix ${name}`)}>
              Keep its name…
            </Button>
          )}
          {isSkill && (
            <>
              <Button onPress={() => void editSkill(path)}>Edit…</Button>
              <Button onPress={() => showSkill(path)}>Show in the Library</Button>
            </>
          )}
          {isSkill && severity !== 'error' && (
            <Button onPress={() => void setModeOf([{ name, directory: path }], 'off')}>
              Turn off
            </Button>
          )}
          {code === 'compatibility' ? (
            <Button onPress={() => showPlugin(name)}>Show the plugin</Button>
          ) : (
            <Button onPress={reveal}>{revealLabel}</Button>
          )}
        </div>
      </DetailBody>
    </>
  )
}
