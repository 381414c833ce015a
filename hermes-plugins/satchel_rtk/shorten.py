"""Decides on one output. The hook and Satchel's preview both come through here."""

import os
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass

from .commands import filter_for
from .filters import StaysRaw

MAX_CHARACTERS = 1_000_000
RTK_SECONDS = 2
# The last line alone takes some forty tokens.
LEAST_SAVING = 100

COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
NOT_TEXT = re.compile("[\0\ufffd\ud800-\udfff]")


@dataclass(frozen=True)
class Settings:
    program: str
    off: list[str]


@dataclass(frozen=True)
class Shortened:
    filter: str
    body: str
    copy_path: str | None

    @property
    def text(self) -> str:
        way = f"cat {self.copy_path}, or " if self.copy_path else ""
        return f"{self.body}\n[Shortened by rtk. For the original: {way}rerun with RTK_DISABLED=1]"


def shorten(
    command: str,
    output: str,
    returncode: object,
    settings: Callable[[], Settings],
    copy_path: Callable[[], str | None],
) -> Shortened:
    """Raises `StaysRaw`. The last two are called only for a command that has a filter."""
    chosen, arguments = filter_for(command)
    if returncode != 0:
        raise StaysRaw("The command failed, and a failure is always shown whole.")
    if len(output) > MAX_CHARACTERS or "[OUTPUT TRUNCATED" in output:
        raise StaysRaw("The output is too large, or Hermes has cut it already.")
    if NOT_TEXT.search(output):
        raise StaysRaw("The output is not plain text.")
    current = settings()
    if chosen.id in current.off:
        raise StaysRaw(f"The {chosen.id} filter is switched off.")
    plain = COLOUR.sub("", output).replace("\r\n", "\n")
    if chosen.verbatim and plain != output:
        raise StaysRaw("A line end or an escape may be the very thing that changed.")
    chosen.require_shape(arguments, plain)
    too_small = StaysRaw("It would save next to nothing.")
    if len(plain) < 2 * LEAST_SAVING:
        raise too_small
    body = chosen.finish(plain, _pipe(current.program, chosen.id, plain))
    shortened = Shortened(chosen.id, body, copy_path())
    if len(shortened.text) > len(plain) - LEAST_SAVING:
        raise too_small
    return shortened


def _pipe(program: str, name: str, text: str) -> str:
    # With no home, rtk cannot keep the output in its own database. It gets no secrets either.
    homeless = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), os.devnull)
    needed = {key: os.environ[key] for key in ("PATH", "SYSTEMROOT") if key in os.environ}
    try:
        finished = subprocess.run(
            [program, "pipe", "-f", name],
            input=text.encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**needed, **homeless, "RTK_TELEMETRY_DISABLED": "1"},
            timeout=RTK_SECONDS,
            check=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        return finished.stdout.decode().replace("\r\n", "\n")
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        raise StaysRaw(f"rtk is missing, slow or broken ({type(error).__name__}).") from error
