"""Appends one line for each run to `runs.jsonl`."""

import contextlib
import json
import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path

from .answers import Answer

MAX_BYTES = 512 * 1024
STALE_LOCK_SECONDS = 60

logger = logging.getLogger(__name__)


class RunLog:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "runs.jsonl"
        self._lock = threading.Lock()
        self._told: set[str] = set()

    def add(self, answer: Answer, tool: str, clean: Callable[[str], str]) -> None:
        """`clean` makes the hook's own words fit to keep."""
        outcome, ours, theirs = _outcome(answer)
        reason = " ".join(filter(None, (ours, theirs and clean(theirs))))
        if outcome == "failed":
            self._tell_once(answer.handler.plugin.name, reason)
        row = {
            "at": int(time.time() * 1000),
            "plugin": answer.handler.plugin.id,
            "handler": answer.handler.id,
            "event": answer.handler.event,
            **({"tool": tool} if tool else {}),
            "ms": answer.ms,
            "outcome": outcome,
            **({"reason": reason} if reason else {}),
        }
        with self._lock, contextlib.suppress(OSError):
            # One short write in append mode does not mix with another process's.
            with self._file.open("ab", buffering=0) as log:
                log.write(f"{json.dumps(row)}\n".encode())
                is_full = log.tell() > MAX_BYTES
            if is_full:
                self._rotate()

    def _tell_once(self, plugin: str, reason: str) -> None:
        """As when a container lacks the hook's program."""
        if plugin not in self._told:
            self._told.add(plugin)
            logger.warning("satchel-hooks: a hook of %s failed. %s", plugin, reason)

    def _rotate(self) -> None:
        """Under a lock, or a second process would put the fresh log over the one just set aside."""
        lock = self._file.with_name("runs.lock")
        try:
            lock.mkdir()
        except FileExistsError:
            if time.time() - lock.stat().st_mtime > STALE_LOCK_SECONDS:
                lock.rmdir()
            return
        try:
            if self._file.stat().st_size > MAX_BYTES:
                self._file.replace(self._file.with_name("runs.old.jsonl"))
        finally:
            lock.rmdir()


def _outcome(answer: Answer) -> tuple[str, str, str]:
    """Its name, and its reason in this plugin's words and in the hook's."""
    if answer.failure:
        return "timeout" if answer.cut == "timeout" else "failed", answer.failure, answer.complaint
    if answer.halt or answer.block:
        return "blocked", "", answer.halt or answer.block
    if answer.ask:
        return "asked", "", answer.ask
    if answer.input is not None or answer.output is not None:
        return "changed", answer.ignored, ""
    if answer.context or answer.notice:
        return "informed", answer.ignored, ""
    return "ignored" if answer.ignored else "passed", answer.ignored, ""
