"""The hooks that may run, as Satchel lists them in `running.json`."""

import json
import logging
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .values import Json, as_fields, as_list, as_text

FORMAT = 1
DEFAULT_SECONDS = {"UserPromptSubmit": 30.0, "SessionEnd": 1.5}
USUAL_SECONDS = 600.0
MAX_SESSION_END_SECONDS = 60.0

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Item:
    plugin: str
    kind: str
    upstream: tuple[str, ...]
    name: str

    @property
    def scoped(self) -> str:
        """What Claude Code calls it."""
        return f"{self.plugin}:{self.upstream[0] if self.upstream else self.name}"


@dataclass(frozen=True)
class Owner:
    """The item whose frontmatter declares a handler."""

    kind: str
    name: str
    folder: Path


@dataclass(frozen=True, eq=False)
class Plugin:
    id: str
    name: str
    root: Path
    data: Path
    variables: tuple[str, ...]
    options: dict[str, Json]
    items: tuple[Item, ...]
    servers: dict[str, str]


@dataclass(frozen=True, eq=False)
class Handler:
    plugin: Plugin
    id: str
    event: str
    matcher: str
    condition: str
    command: str
    args: tuple[str, ...] | None
    shell: str
    seconds: float
    is_async: bool
    once: bool
    owner: Owner | None


@dataclass(frozen=True, eq=False)
class Hooks:
    plugins: tuple[Plugin, ...] = ()
    handlers: tuple[Handler, ...] = ()

    def on(self, event: str) -> list[Handler]:
        return self._by_event.get(event, [])

    def item(self, name: str) -> Item | None:
        return self._by_name.get(short_name(name))

    @cached_property
    def items(self) -> list[Item]:
        return [item for plugin in self.plugins for item in plugin.items]

    @cached_property
    def _by_event(self) -> dict[str, list[Handler]]:
        events: dict[str, list[Handler]] = {}
        for handler in self.handlers:
            events.setdefault(handler.event, []).append(handler)
        return events

    @cached_property
    def _by_name(self) -> dict[str, Item]:
        return {short_name(item.name): item for item in self.items}


def short_name(name: str) -> str:
    """Hermes loads a skill by its name, or by a path that ends in it."""
    return name.strip().rstrip("/").rpartition("/")[2]


NO_HOOKS = Hooks()


class Registry:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "running.json"
        # One value, so that no thread sees the stamp of one version with the hooks of another.
        self._known: tuple[object, Hooks] = (None, NO_HOOKS)
        self._was_refused = False

    def current(self) -> Hooks:
        try:
            status = self._file.stat()
            stamp = (status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size)
            known = self._known
            if known[0] != stamp:
                known = self._known = (stamp, _parse(self._file.read_bytes(), self._file.parent))
            return known[1]
        except PermissionError:
            if not self._was_refused:
                logger.warning("satchel-hooks may not read %s, so no hook runs.", self._file)
            self._was_refused = True
            return NO_HOOKS
        except OSError:
            return NO_HOOKS


def _parse(data: bytes, folder: Path) -> Hooks:
    try:
        fields = as_fields(json.loads(data))
    except ValueError:
        fields = {}
    if fields.get("format") != FORMAT:
        logger.warning("satchel-hooks cannot read running.json, so no hook runs.")
        return NO_HOOKS
    plugins: list[Plugin] = []
    handlers: list[Handler] = []
    for entry in map(as_fields, as_list(fields.get("plugins"))):
        if not all(as_text(entry.get(key)) for key in ("id", "root", "data")):
            continue
        plugins.append(_plugin(entry, folder))
        listed = map(as_fields, as_list(entry.get("handlers")))
        handlers += [_handler(one, plugins[-1]) for one in listed if as_text(one.get("command"))]
    return Hooks(tuple(plugins), tuple(handlers))


def _plugin(fields: Json, folder: Path) -> Plugin:
    name = as_text(fields.get("name")) or fields["id"]
    return Plugin(
        id=fields["id"],
        name=name,
        root=folder / fields["root"],
        data=folder / fields["data"],
        variables=_texts(fields.get("variables")),
        options={key: as_fields(one) for key, one in as_fields(fields.get("options")).items()},
        items=tuple(
            Item(name, as_text(one.get("kind")), _texts(one.get("upstream")), one["name"])
            for one in map(as_fields, as_list(fields.get("items")))
            if as_text(one.get("name"))
        ),
        servers={key: as_text(one) for key, one in as_fields(fields.get("servers")).items()},
    )


def _handler(fields: Json, plugin: Plugin) -> Handler:
    item = as_fields(fields.get("item"))
    kind = as_text(item.get("kind"))
    event = as_text(fields.get("event"))
    if kind == "agent" and event == "Stop":
        event = "SubagentStop"
    folder = plugin.root / as_text(item.get("folder"))
    return Handler(
        plugin=plugin,
        id=as_text(fields.get("id")),
        event=event,
        matcher=as_text(fields.get("matcher")),
        condition=as_text(fields.get("if")).strip(),
        command=fields["command"],
        args=_texts(fields["args"]) if isinstance(fields.get("args"), list) else None,
        shell=as_text(fields.get("shell")),
        seconds=_seconds(fields.get("timeout"), event),
        is_async=fields.get("async") is True,
        once=fields.get("once") is True and kind in ("skill", "command"),
        owner=Owner(kind, short_name(as_text(item.get("name"))), folder) if item else None,
    )


def _seconds(timeout: object, event: str) -> float:
    if not isinstance(timeout, int | float) or not timeout > 0:
        return DEFAULT_SECONDS.get(event, USUAL_SECONDS)
    return min(timeout, MAX_SESSION_END_SECONDS) if event == "SessionEnd" else timeout


def _texts(value: object) -> tuple[str, ...]:
    return tuple(map(str, as_list(value)))
