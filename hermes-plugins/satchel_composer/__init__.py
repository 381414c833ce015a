"""Suggests skills to Hermes. Satchel's engine does the work; if it fails, Hermes goes on without."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from .composer import Composer
from .engine import Engine, EngineError
from .hooks import Hooks
from .image_hints import ImageHints
from .launcher import Launcher
from .middleware import register_middleware
from .on_demand import Obstacle, OnDemand
from .pins import Pins
from .tools import register_tools

# Not resolved: the plugins folder may be a link, and this is the home that Hermes runs in.
SATCHEL = Path(__file__).absolute().parents[2] / "satchel"

_engine = Engine(SATCHEL.parent, Launcher(SATCHEL.parent).find)
_obstacle = Obstacle(SATCHEL)


def register(ctx: Any) -> None:
    composer = Composer(_engine, SATCHEL, ctx)
    pins = Pins(SATCHEL / "compose" / "conversations")
    on_demand, image_hints = OnDemand(_engine, SATCHEL, pins), ImageHints(pins)
    hooks = Hooks(_engine, composer, on_demand, image_hints)
    ctx.register_hook("on_session_start", hooks.warm_up)
    ctx.register_hook("pre_llm_call", hooks.hint_for_turn)
    ctx.register_hook("subagent_start", hooks.note_child)
    ctx.register_hook("post_tool_call", hooks.note_load)
    register_tools(ctx, _engine, composer)
    if register_middleware(ctx, on_demand, image_hints):
        _obstacle.clear("no-middleware")
    else:
        _obstacle.note("no-middleware")


def self_test(_invoke_hook: Callable[..., list[Any]]) -> str:
    try:
        skills = _engine.call({"method": "ping"}, seconds=60)["skills"]
    except EngineError as error:
        _obstacle.note("no-engine", str(error))
        raise
    _obstacle.clear("no-engine")
    return f"its engine answers with an index of {skills} skill{'' if skills == 1 else 's'}"
