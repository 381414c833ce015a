import { ShieldOff } from 'lucide-react'
import type { ReactElement } from 'react'
import type { LibrarySkill } from '../../shared/library.ts'
import { useQuery } from '../app/use-query.ts'
import { ScanSummary, VerdictBadge } from '../review/ScanSummary.tsx'
import { revoke } from '../review/store.ts'
import { Button } from '../ui/controls.tsx'
import { Loaded } from '../ui/feedback.tsx'

export function SkillScan({
  skill,
  onOpen,
}: {
  skill: LibrarySkill
  onOpen: (file: string) => void
}): ReactElement {
  const { directory, key, name, origin } = skill
  const scan = useQuery('review.scan', { directory })
  return (
    <Loaded result={scan}>
      {(report) => (
        <>
          <div className="cluster">
            <VerdictBadge verdict={report.verdict} />
            <span className="muted spacer">
              {origin.type !== 'plugin' &&
                'Satchel did not install it, so it has had no review here.'}
            </span>
            {key && origin.type === 'plugin' && (
              <Button icon={ShieldOff} onPress={() => void revoke(key, name)}>
                Revoke
              </Button>
            )}
          </div>
          <ScanSummary report={report} onOpen={({ path }) => onOpen(path)} />
        </>
      )}
    </Loaded>
  )
}
