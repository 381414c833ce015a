import { Search } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import * as Aria from 'react-aria-components'
import { COMMANDS, isCommand, isScreen } from '../../shared/commands.ts'
import { isExactly, matcherFor, searchSkills } from '../../shared/search.ts'
import { showSkill } from '../library/store.ts'
import { usePlugins } from '../plugins/store.ts'
import { switchTo } from '../sets/store.ts'
import { useStacked } from '../ui/dialog-stack.ts'
import { shortcut } from '../ui/text.ts'
import { runCommand } from './commands.ts'
import { otherLocalHomes, otherRemotes } from './home-names.ts'
import { answerTo } from './queries.ts'
import { openHome, showScreen, useApp } from './store.ts'
import { INTEGRATIONS, showIntegration } from '../integrations/store.ts'

const PROMPT = 'Search commands, skills and plugins'
const MOST_OF_A_KIND = 20

interface Choice {
  readonly id: string
  readonly label: string
  readonly aside: string
  readonly run: () => void
}

const close = (): void => useApp.setState({ showsPalette: false })

export function Palette(): ReactElement {
  const [query, setQuery] = useState('')
  const [element, setElement] = useState<HTMLElement | null>(null)
  useStacked(element)
  const choices = choicesFor(query)
  return (
    <Aria.ModalOverlay className="scrim palette-scrim" isOpen isDismissable onOpenChange={close}>
      <Aria.Modal className="modal">
        <Aria.Dialog className="dialog palette" aria-label="Command palette" ref={setElement}>
          <Aria.Autocomplete inputValue={query} onInputChange={setQuery}>
            <Aria.TextField className="field" aria-label={PROMPT} autoFocus>
              <Search />
              {/* oxlint-disable-next-line jsx-a11y/prefer-tag-over-role, jsx-a11y/role-has-required-aria-props -- Autocomplete adds aria-controls */}
              <Aria.Input role="combobox" aria-expanded placeholder={PROMPT} />
            </Aria.TextField>
            <Aria.Menu
              className="menu"
              aria-label="Results"
              items={choices}
              renderEmptyState={() => <p className="muted pane-note">Nothing matches.</p>}
            >
              {({ label, aside, run }) => (
                <Aria.MenuItem
                  textValue={label}
                  onAction={() => {
                    close()
                    // Once the focus is back where it was.
                    requestAnimationFrame(run)
                  }}
                >
                  <span className="truncate spacer">{label}</span>
                  <span className="muted">{aside}</span>
                </Aria.MenuItem>
              )}
            </Aria.Menu>
          </Aria.Autocomplete>
        </Aria.Dialog>
      </Aria.Modal>
    </Aria.ModalOverlay>
  )
}

function choicesFor(query: string): Choice[] {
  const matches = matcherFor(query)
  const [{ session }, library, plugins, saved] = [
    useApp.getState(),
    answerTo('library.list', undefined),
    answerTo('plugins.list', undefined),
    answerTo('sets.list', undefined),
  ]
  const commands = Object.keys(COMMANDS)
    .filter(isCommand)
    .filter((id) => id !== 'palette')
    .toSorted((a, b) => Number(isScreen(a)) - Number(isScreen(b)))
    .map((id): Choice => ({
      id,
      label: `${isScreen(id) ? 'Go to ' : ''}${COMMANDS[id].label}`,
      aside: shortcut(COMMANDS[id].keys),
      run: () => runCommand(id),
    }))
  const pages = INTEGRATIONS.map(({ id, title }): Choice => ({
    id: `page ${id}`,
    label: title,
    aside: 'Integration',
    run: () => showIntegration(id),
  }))
  const profiles = otherLocalHomes(session).map(({ path, name }): Choice => ({
    id: path,
    label: `Switch to the profile ${name}`,
    aside: '',
    run: () => void openHome(path),
  }))
  const servers = otherRemotes(session).map(({ path, name }): Choice => ({
    id: path,
    label: `Switch to the home on ${name}`,
    aside: '',
    run: () => void openHome(path),
  }))
  const sets = (saved?.ok ? saved.value.sets : []).map((set): Choice => ({
    id: `set ${set.name}`,
    label: `Switch to the set ${set.name}`,
    aside: saved?.ok && saved.value.inForce === set.name ? 'In force' : '',
    run: () => void switchTo(set),
  }))
  const entries = (query && plugins?.ok ? plugins.value.plugins : []).map(
    ({ entry: { name } }): Choice => ({
      id: `plugin ${name}`,
      label: name,
      aside: 'Plugin',
      run() {
        usePlugins.setState({ selected: name, query: '' })
        showScreen('plugins')
      },
    }),
  )
  const skills = searchSkills(query && library?.ok ? library.value : [], query)
    .slice(0, MOST_OF_A_KIND)
    .map(({ name, directory }): Choice => ({
      id: directory,
      label: name,
      aside: 'Skill',
      run: () => showSkill(directory),
    }))
  const found = [
    ...[commands, sets, profiles, servers, pages, entries].flatMap((kind) =>
      kind.filter(({ label }) => matches(label)).slice(0, MOST_OF_A_KIND),
    ),
    ...skills,
  ]
  const isAsked = isExactly(query)
  return found.toSorted((a, b) => Number(isAsked(b.label)) - Number(isAsked(a.label)))
}
