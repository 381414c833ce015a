"""Shortens the output of commands with rtk. In any doubt, the model sees the original."""

import logging
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from .filters import StaysRaw
from .shorten import shorten
from .storage import Storage

SELF_TEST = "satchel-self-test"

logger = logging.getLogger(__name__)
_storage = Storage(Path(__file__).absolute().parents[2] / "satchel" / "rtk")


def register(ctx: Any) -> None:
    ctx.register_hook("transform_terminal_output", transform)
    _storage.sweep()


def transform(
    command: str = "",
    output: str = "",
    returncode: object = None,
    env_type: str = "local",
    task_id: str = "",
    **_: object,
) -> str | None:
    if os.environ.get("RTK_DISABLED") == "1":
        return None
    # A command in a container or on another host could not read a copy that is kept here.
    is_local = env_type == "local" and task_id != SELF_TEST
    try:
        shortened = shorten(
            command,
            output,
            returncode,
            _storage.settings,
            _storage.new_copy_path if is_local else lambda: None,
        )
    except StaysRaw:
        return None
    except Exception as error:
        logger.warning("satchel-rtk left an output as it was: %s", type(error).__name__)
        return None
    try:
        if shortened.copy_path:
            _storage.keep(shortened.copy_path, output)
    except OSError:
        shortened = replace(shortened, copy_path=None)
    if task_id != SELF_TEST:
        _storage.count(shortened.filter, output, shortened.text)
    return shortened.text


def self_test(invoke_hook: Callable[..., list[Any]]) -> str:
    output = "".join(f"notes.txt:{line}:a line with a match\n" for line in range(1, 100))
    command = "grep -rn match ."
    answers = invoke_hook(
        "transform_terminal_output",
        command=command,
        output=output,
        returncode=0,
        task_id=SELF_TEST,
        env_type="local",
    )
    # The user may have switched this one filter off, which says nothing against the rest.
    settings = _storage.settings()
    expected = shorten(command, output, 0, lambda: replace(settings, off=[]), lambda: None).text
    if "grep" not in settings.off and answers[:1] != [expected]:
        raise StaysRaw("another plugin answers first, or RTK_DISABLED is set.")
    return f"it shortened a sample from {len(output)} characters to {len(expected)}"
