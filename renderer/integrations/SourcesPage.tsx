import type { ReactElement } from 'react'
import { shortPath } from '../app/store.ts'
import { useQuery } from '../app/use-query.ts'
import { Loaded } from '../ui/feedback.tsx'
import { DetailBody, DetailHeader } from '../ui/panes.tsx'

type Folders = Readonly<Record<'hermes' | 'claude' | 'adk', string>>

function rowsFor({
  hermes,
  claude,
  adk,
}: Folders): (readonly [source: string, reviewer: string, gate: string, place: string])[] {
  return [
    ['Trusted list', 'Its publisher', 'Scanned. Only what is dangerous waits.', hermes],
    ['Community plugin, tap or URL', 'You', 'Each version waits in Review.', hermes],
    [
      'An entry that you wrote',
      'You, by writing it',
      'Scanned. Only what is dangerous waits.',
      hermes,
    ],
    ['Learned by adk', 'You', 'Each version waits in Review.', hermes],
    ["Hermes' hub", "Hermes' scanner", 'Hermes blocks by trust and verdict.', hermes],
    ['Written by Hermes', 'You, in Activity', 'None, unless you have Hermes ask first.', hermes],
    ["A plugin's hooks", 'You', 'Each version waits in Review, from any source.', 'satchel/'],
    [
      "A plugin's MCP server",
      'You',
      "Each version waits in Review. A stranger's is marked untrusted.",
      'config.yaml',
    ],
    ['For Claude Code', 'As its source says', 'The same gate as for Hermes.', claude],
    ['For one project', 'As its source says', 'The same gate as for Hermes.', '.claude/skills'],
    ['For adk', 'As its source says', 'The same gate as for Hermes.', adk],
    [
      "adk's own installer",
      "Aitherium, for Aitherium's",
      'Others need --allow-community, once.',
      claude,
    ],
  ]
}

export function SourcesPage(): ReactElement {
  const folders = useQuery('export.folders', undefined)
  return (
    <>
      <DetailHeader title="Who checks what" />
      <DetailBody>
        <Loaded result={folders}>
          {(places) => (
            <table className="table selectable">
              <thead>
                <tr>
                  <th>Source</th>
                  <th>Reviewed by</th>
                  <th>Gate</th>
                  <th>Kept in</th>
                </tr>
              </thead>
              <tbody>
                {rowsFor(places).map(([source, reviewer, gate, place]) => (
                  <tr key={source}>
                    <th scope="row">{source}</th>
                    <td>{reviewer}</td>
                    <td>{gate}</td>
                    <td>
                      <code>{shortPath(place)}</code>
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          )}
        </Loaded>
      </DetailBody>
    </>
  )
}
