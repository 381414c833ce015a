import { ChevronDown, Ellipsis } from 'lucide-react'
import { useRef, type ReactElement } from 'react'
import * as Aria from 'react-aria-components'
import { Button } from './controls.tsx'

/** Null is a line between two groups. */
export type MenuItems = readonly (readonly [label: string, run: () => void] | null)[]

export function Menu({
  items,
  ...props
}: { items: MenuItems } & Omit<Aria.MenuProps<object>, 'items'>): ReactElement {
  return (
    <Aria.Menu {...props} className="menu">
      {items.map((item, index) =>
        item ? (
          <Aria.MenuItem key={item[0]} onAction={item[1]}>
            {item[0]}
          </Aria.MenuItem>
        ) : (
          <Aria.Separator key={index} />
        ),
      )}
    </Aria.Menu>
  )
}

interface MenuButtonProps {
  readonly label: string
  /** Three dots, in place of the label. */
  readonly isCompact?: boolean
  readonly items: MenuItems
}

export function MenuButton({ label, isCompact, items }: MenuButtonProps): ReactElement {
  return (
    <Aria.MenuTrigger>
      {isCompact ? (
        <Button variant="quiet" icon={Ellipsis} aria-label={label} />
      ) : (
        <Button>
          {label}
          <ChevronDown />
        </Button>
      )}
      <Aria.Popover placement="bottom end" offset={4}>
        <Menu items={items} />
      </Aria.Popover>
    </Aria.MenuTrigger>
  )
}

interface ContextMenuProps {
  readonly x: number
  readonly y: number
  readonly items: MenuItems
  readonly onClose: () => void
}

export function ContextMenu({ x, y, items, onClose }: ContextMenuProps): ReactElement {
  const point = useRef<HTMLSpanElement>(null)
  return (
    <>
      <span ref={point} style={{ position: 'fixed', left: x, top: y }} />
      <Aria.Popover
        isOpen
        triggerRef={point}
        placement="bottom start"
        offset={0}
        aria-label="Actions"
        onOpenChange={onClose}
      >
        <Menu items={items} aria-label="Actions" autoFocus="first" onClose={onClose} />
      </Aria.Popover>
    </>
  )
}
