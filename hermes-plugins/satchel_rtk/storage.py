"""The plugin's files: its settings, the originals, and what it has saved."""

import contextlib
import json
import logging
import os
import secrets
import shlex
import shutil
import threading
import time
from pathlib import Path

from .filters import StaysRaw
from .shorten import Settings

# Hermes redacts secrets only after this hook, so originals are few, private and short-lived.
MAX_COPIES = 10
COPY_SECONDS = 15 * 60

logger = logging.getLogger(__name__)


class Storage:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._copies = folder / "originals"
        self._sweeper: threading.Timer | None = None
        self._noted: dict[str, str] | None = {}

    def settings(self) -> Settings:
        try:
            fields = json.loads((self._folder / "settings.json").read_text(encoding="utf-8-sig"))
            recorded, off = str(fields["program"]), list(fields.get("off", []))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise StaysRaw("The place of rtk is not recorded.") from error
        return Settings(self._find_program(recorded), off)

    def _find_program(self, recorded: str) -> str:
        """In a container the recorded one is missing. The note tells Satchel's doctor of that."""
        if os.access(recorded, os.F_OK):
            self._leave_note(None)
            return recorded
        note = {"home": str(self._folder.parents[1]), "lacks": recorded}
        if program := shutil.which("rtk"):
            self._leave_note(note)
            return program
        problem = f"Hermes finds no {recorded}, and no rtk on its PATH, so no output is shortened."
        self._leave_note({**note, "problem": problem})
        raise StaysRaw(problem)

    def _leave_note(self, note: dict[str, str] | None) -> None:
        if note == self._noted:
            return
        self._noted = note
        if note and "problem" in note:
            logger.warning("satchel-rtk: %s", note["problem"])
        file = self._folder.parent / "elsewhere" / "rtk.json"
        with contextlib.suppress(OSError):
            if note:
                file.parent.mkdir(exist_ok=True)
                file.write_text(json.dumps(note), encoding="utf-8")
            else:
                file.unlink()

    def new_copy_path(self) -> str:
        """As a shell takes it."""
        return shlex.quote((self._copies / secrets.token_hex(3)).as_posix())

    def keep(self, copy_path: str, output: str) -> None:
        self._copies.mkdir(mode=0o700, parents=True, exist_ok=True)
        [file] = shlex.split(copy_path)
        with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as copy:
            copy.write(output.encode())
        self.sweep()

    def sweep(self) -> None:
        """Deletes the originals that are due, and comes back for the rest."""
        with contextlib.suppress(OSError):
            copies = sorted(
                ((file.stat().st_mtime, file) for file in self._copies.iterdir()), reverse=True
            )
            due = [written + COPY_SECONDS - time.time() for written, _ in copies[:MAX_COPIES]]
            waits = [seconds for seconds in due if seconds > 0]
            for _, file in copies[len(waits) :]:
                file.unlink(missing_ok=True)
            if self._sweeper:
                self._sweeper.cancel()
            if waits:
                self._sweeper = threading.Timer(waits[-1] + 1, self.sweep)
                self._sweeper.daemon = True
                self._sweeper.start()

    def count(self, name: str, before: str, after: str) -> None:
        """Only lengths: neither the output nor the command is recorded."""
        row = {"ts": int(time.time()), "filter": name, "before": len(before), "after": len(after)}
        with (
            contextlib.suppress(OSError),
            (self._folder / "savings.jsonl").open("a", encoding="utf-8") as log,
        ):
            log.write(json.dumps(row) + "\n")
