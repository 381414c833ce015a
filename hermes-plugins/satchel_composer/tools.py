"""The tools that the agent gets."""

import json
from collections.abc import Callable
from typing import Any

from .composer import TOOL_SECONDS, Composer
from .engine import Engine, EngineError, Json

FETCH_SECONDS = 180
TEXT = {"type": "string"}


def register_tools(ctx: Any, engine: Engine, composer: Composer) -> None:
    def tool(
        name: str, description: str, properties: Json, run: Callable[[Json, str], Json]
    ) -> None:
        def handler(args: Json, session_id: str | None = None, **_: object) -> str:
            try:
                return json.dumps(run(args, session_id or ""), ensure_ascii=False)
            except EngineError as error:
                return json.dumps({"error": f"Satchel: {error}"}, ensure_ascii=False)

        parameters = {"type": "object", "properties": properties, "required": list(properties)}
        schema = {"name": name, "description": description, "parameters": parameters}
        ctx.register_tool(name=name, toolset="satchel", schema=schema, handler=handler)

    def find(args: Json, session: str) -> Json:
        return _hint(composer.for_tool(str(args.get("request", "")), session))

    def plan(args: Json, session: str) -> Json:
        phases = args.get("phases") or []
        listed = phases.split(",") if isinstance(phases, str) else phases
        return _hint(composer.for_tool(str(args.get("goal", "")), session, listed))

    def give_feedback(args: Json, session: str) -> Json:
        fields = {
            "name": args.get("name"),
            "signal": args.get("signal"),
            "request": args.get("request", ""),
        }
        engine.call({"method": "feedback", "session": session, **fields}, TOOL_SECONDS)
        return {"success": True}

    def request(args: Json, _session: str) -> Json:
        return engine.call({"method": "install", "reference": args.get("reference")}, FETCH_SECONDS)

    tool(
        "find_skills",
        "Find the installed skills that fit a need which came up in mid-task.",
        {"request": TEXT},
        find,
    )
    tool(
        "plan_skills",
        "When planning, get the skills for each phase of the work.",
        {"goal": TEXT, "phases": {"type": "array", "items": TEXT}},
        plan,
    )
    tool(
        "skill_feedback",
        "Say how a skill served a request, so that later suggestions improve.",
        {
            "name": TEXT,
            "signal": {**TEXT, "enum": ["useful", "irrelevant", "harmful"]},
            "request": TEXT,
        },
        give_feedback,
    )
    tool(
        "request_skill",
        "Ask the user to install a skill, named as owner/repo/skill or by URL. It waits for their review.",
        {"reference": TEXT},
        request,
    )


def _hint(result: Json) -> Json:
    return {"skills": result["hint"] or "No installed skill fits."}
