import { KeyRound } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { useQuery } from '../../app/use-query.ts'
import { Button } from '../../ui/controls.tsx'
import { CopyButton } from '../../ui/CopyButton.tsx'
import { Loaded } from '../../ui/feedback.tsx'

export function PublicKey(): ReactElement {
  const [create, setCreate] = useState(false)
  const key = useQuery('agents.key', { create })
  return (
    <>
      <p className="muted">
        An Aither peer answers only if this public key is in its{' '}
        <code>AITHER_A2A_TRUSTED_KEYS</code>. adk uses the same one.
      </p>
      <Loaded result={key}>
        {(hex) => (
          <div className="cluster">
            {hex ? (
              <>
                <code className="selectable spacer">{hex}</code>
                <CopyButton text={hex} />
              </>
            ) : (
              <Button icon={KeyRound} onPress={() => setCreate(true)}>
                Make a key
              </Button>
            )}
          </div>
        )}
      </Loaded>
    </>
  )
}
