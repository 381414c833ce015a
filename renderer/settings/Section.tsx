import type { ReactElement, ReactNode } from 'react'

export function Section({
  title,
  about,
  children,
}: {
  title: string
  about?: string
  children: ReactNode
}): ReactElement {
  return (
    <section className="stack" aria-label={title}>
      <div>
        <h2>{title}</h2>
        {about && <p className="muted">{about}</p>}
      </div>
      {children}
    </section>
  )
}
