import type { ReactElement } from 'react'
import { Button } from '../ui/controls.tsx'
import { CopyButton } from '../ui/CopyButton.tsx'
import { Notice } from '../ui/feedback.tsx'
import { discardTyped, useTypedTexts, type TypedText } from './typed-texts.ts'

/** Text that was typed for a conflict which is no longer there in that form. */
export function StrandedTexts({
  isStranded,
}: {
  isStranded: (typed: TypedText) => boolean
}): ReactElement {
  const texts = useTypedTexts((state) => state.texts)
  return (
    <>
      {texts.filter(isStranded).map((typed) => (
        <Notice
          key={`${typed.skillKey} ${typed.conflict.id}`}
          tone="accent"
          title={`You typed this for a conflict in ${typed.skillKey}/${typed.path} that has since changed or been resolved.`}
          action={
            <div className="cluster">
              <Button onPress={() => discardTyped((other) => other === typed)}>Discard</Button>
              <CopyButton text={typed.text} />
            </div>
          }
        >
          <pre className="typed-text">{typed.text}</pre>
        </Notice>
      ))}
    </>
  )
}
