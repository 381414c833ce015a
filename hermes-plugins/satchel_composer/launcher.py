"""Finds a way to start the engine, also in a container that has none of the recorded paths."""

import itertools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from .engine import EngineError, Launch
from .files import read_json, remove, write_json

LEAST_NODE = (22, 18)
NODE_SECONDS = 5


class Launcher:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._bin = home / "satchel" / "bin"
        # For Satchel's doctor, which cannot see what Hermes sees.
        self._note = home / "satchel" / "elsewhere" / "composer.json"

    def find(self) -> Launch:
        spec = json.loads((self._bin / "engine.json").read_text(encoding="utf-8"))
        words = list(itertools.pairwise(["", *spec["command"]]))
        # A home that was cloned, moved or mounted still has the launcher of the original.
        command = [str(self._home) if flag == "--hermes-home" else word for flag, word in words]
        lacks = next((file for file in command[:2] if _is_missing(file)), None)
        if not lacks:
            if command == spec["command"]:
                remove(self._note)
            else:
                self._leave_note()
            return Launch(command, spec["env"])
        try:
            program = self._stand_in(lacks)
        except EngineError as error:
            self._leave_note(lacks=lacks, problem=str(error))
            raise
        self._leave_note(lacks=lacks)
        return Launch([*program, "--hermes-home", str(self._home), "serve"], {})

    def _stand_in(self, lacks: str) -> list[str]:
        copy = self._bin / "engine" / "dist" / "cli" / "cli.cjs"
        node = _usable_node()
        if node and copy.is_file():
            return [node, str(copy)]
        if satchel := shutil.which("satchel"):
            return [satchel]
        remedy = (
            "Open Satchel on this home once, and it puts its engine there."
            if node
            else "It needs Node {}.{} or later on Hermes' PATH.".format(*LEAST_NODE)
        )
        raise EngineError(f"its engine cannot start, since Hermes finds no {lacks}. {remedy}")

    def _leave_note(self, **fields: str) -> None:
        note = {"home": str(self._home), **fields}
        if read_json(self._note) != note:
            write_json(self._note, note)


def _is_missing(file: str) -> bool:
    # The packaged app's script lies in an archive, which only Electron can look into.
    on_disk = re.sub(r"(?<=app\.asar)[/\\].*", "", file)
    # Absolute on the system that recorded it, which may be Windows.
    return bool(re.match(r"[/\\]|[A-Za-z]:", file)) and not os.access(on_disk, os.R_OK)


def _usable_node() -> str | None:
    if not (node := shutil.which("node")):
        return None
    try:
        printed = subprocess.run(
            [node, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=NODE_SECONDS,
            check=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return None
    return node if tuple(map(int, re.findall(rb"\d+", printed))) >= LEAST_NODE else None
