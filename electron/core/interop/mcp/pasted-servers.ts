// The servers of a pasted text as Hermes would get them, with the user's marks.
import {
  splitLead,
  STAND_IN,
  valuesOf,
  holdsSecret,
  type McpValue,
} from '../../../../shared/mcp-values.ts'
import type { McpDraft, McpPaste, McpPastedValue } from '../../../../shared/mcp.ts'
import type { Fields } from '../../base/text/json.ts'
import { hermesVariables } from '../../hermes/config.ts'
import type { Home } from '../../hermes/home.ts'
import { draftOf, fromForeign, mapTexts, withoutDefaults } from '../../hermes/mcp-definition.ts'
import { requirePlaces } from './marks.ts'
import { parseServers } from './paste.ts'
import { withSecretsReplaced } from './secrets.ts'

export interface PastedServer {
  readonly name: string
  readonly definition: Fields
  /** The keys that mean nothing to Hermes. */
  readonly dropped: readonly string[]
  readonly marked: readonly string[]
}

/** It has the form of a variable, which a URL may start with. */
const HIDDEN = '${•}'
const DOTS = '••••••'

export function pastedServers(home: Home, { text, name, secrets = [] }: McpPaste): PastedServer[] {
  const servers = parseServers(text, name).map(([own, given]) => {
    const { definition, dropped } = fromForeign(own, given)
    const places = valuesOf(draftOf(own, definition)).map(({ place }) => place)
    return {
      name: own,
      definition: withoutDefaults(definition, hermesVariables(home)),
      dropped,
      places,
    }
  })
  requirePlaces(
    secrets,
    servers.flatMap(({ places }) => places),
    servers.flatMap(({ name: own, places }) => places.map((place) => `${own}/${place}`)),
  )
  return servers.map(({ places, ...server }) => ({
    ...server,
    marked: places.filter(
      (place) => secrets.includes(place) || secrets.includes(`${server.name}/${place}`),
    ),
  }))
}

export function pastedValues(home: Home, paste: McpPaste): McpPastedValue[] {
  return pastedServers(home, paste).flatMap(({ name, definition, marked }) => {
    const draft = draftOf(
      name,
      withSecretsReplaced(definition, marked, () => HIDDEN),
    )
    return valuesOf(draft).map((value) => ({
      server: name,
      place: value.place,
      kind: kindOf(value, draft),
      shown: value.text.replaceAll(HIDDEN, DOTS),
      secret: extentOf(value),
    }))
  })
}

/** For the eye alone: its variables are not to be filled in. */
export function withSecretsHidden(definition: Fields): Fields {
  const hidden = withSecretsReplaced(definition, [], () => HIDDEN)
  return mapTexts(hidden, (text) => text.replaceAll(HIDDEN, DOTS))
}

function kindOf({ kind, place }: McpValue, { url }: McpDraft): McpPastedValue['kind'] {
  if (kind === 'word') return place === 'command' ? 'command' : 'argument'
  return kind === 'variable' && url !== undefined ? 'header' : kind
}

function extentOf(value: McpValue): McpPastedValue['secret'] {
  if (!holdsSecret(value.text)) return 'none'
  return splitLead(value)[1].replace(STAND_IN, '') === '' ? 'all' : 'part'
}
