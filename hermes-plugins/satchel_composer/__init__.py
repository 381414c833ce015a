"""Suggests skills to Hermes. Satchel's engine does the work; if it fails, Hermes goes on without."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from .composer import Composer
from .engine import Engine
from .hooks import Hooks
from .tools import register_tools

# Not resolved: the plugins folder may be a link, and this is the home that Hermes runs in.
SATCHEL = Path(__file__).absolute().parents[2] / "satchel"

_engine = Engine(SATCHEL / "bin" / "engine.json", SATCHEL.parent / ".env")


def register(ctx: Any) -> None:
    composer = Composer(_engine, SATCHEL, ctx)
    hooks = Hooks(_engine, composer)
    ctx.register_hook("on_session_start", hooks.warm_up)
    ctx.register_hook("pre_llm_call", hooks.hint_for_turn)
    ctx.register_hook("subagent_start", hooks.note_child)
    ctx.register_hook("post_tool_call", hooks.note_load)
    register_tools(ctx, _engine, composer)


def self_test(_invoke_hook: Callable[..., list[Any]]) -> str:
    skills = _engine.call({"method": "ping"}, seconds=60)["skills"]
    return f"its engine answers with an index of {skills} skill{'' if skills == 1 else 's'}"
