"""The callbacks that Hermes calls. Each takes any further arguments that a later Hermes may add."""

import json
import logging
import re
import sys
from typing import Any

from .composer import Composer
from .engine import Engine, EngineError
from .formats import texts_of, user_texts
from .image_hints import HEADING, ImageHints
from .on_demand import OnDemand
from .wrappers import unwrap

EARLIER_REQUESTS = 8
EARLIER_LENGTH = 4000
NOT_REQUESTS = (
    "Review the conversation above and ",
    "[ASYNC DELEGATION ",
    "[IMPORTANT: Background process ",
)

logger = logging.getLogger(__name__)


class Hooks:
    def __init__(
        self, engine: Engine, composer: Composer, on_demand: OnDemand, image_hints: ImageHints
    ) -> None:
        self._engine = engine
        self._composer = composer
        self._on_demand = on_demand
        self._image_hints = image_hints
        self._last_failure = ""

    def warm_up(self, **_: object) -> None:
        self._engine.notify({"method": "ping"})

    def note_child(self, child_session_id: str = "", child_role: str = "", **_: object) -> None:
        if child_role != "orchestrator":
            self._composer.note_leaf(child_session_id)

    def hint_for_turn(
        self,
        user_message: object = None,
        conversation_history: list[Any] | None = None,
        session_id: str = "",
        turn_id: str = "",
        platform: str = "",
        **_: object,
    ) -> dict[str, str] | None:
        request, loaded = unwrap("\n".join(texts_of(user_message)))
        if not request or _is_housekeeping(request, platform):
            return None
        history, session = conversation_history or [], session_id or ""
        said = [unwrap(text.partition(HEADING)[0]) for _, text in user_texts(history)]
        loaded += [name for _, names in said for name in names]
        self._on_demand.wait_for_engine()
        try:
            result = self._composer.for_turn(
                request,
                session,
                platform,
                hinted=loaded + _hinted(history, self._image_hints.given(history, session)),
                earlier=_earlier([words for words, _ in said if words], request),
            )
        except EngineError as error:
            if str(error) != self._last_failure:
                logger.warning("satchel-composer gave no hint: %s", error)
            self._last_failure = str(error)
            self._composer.note_failure(f"The plugin gave no hint: {error}", session)
            return None
        self._last_failure = ""
        if not result["hint"]:
            return None
        if _is_in_parts(user_message, history):
            self._image_hints.expect(result["hint"], session, turn_id)
        return {"context": result["hint"]}

    def note_load(
        self,
        tool_name: str = "",
        args: object = None,
        result: object = None,
        session_id: str = "",
        **_: object,
    ) -> None:
        if tool_name != "skill_view" or not isinstance(args, dict) or args.get("file_path"):
            return
        try:
            answer = json.loads(str(result))
        except ValueError:
            return
        if isinstance(answer, dict) and answer.get("success"):
            name = answer.get("name") or args.get("name")
            self._engine.notify({"method": "loaded", "name": name, "session": session_id or ""})


def _is_housekeeping(message: str, platform: str) -> bool:
    """The curator, a report from the background, or the review that follows a turn in its session."""
    # Under `plugins.isolation` this module is in another process, and the words alone must tell.
    provenance = sys.modules.get("tools.skill_provenance")
    origin = getattr(provenance, "get_current_write_origin", str)()
    return (
        platform == "curator" or origin == "background_review" or message.startswith(NOT_REQUESTS)
    )


def _is_in_parts(user_message: object, history: list[Any]) -> bool:
    """A front end may give the hook its own plain copy of such a message."""
    last = history[-1] if history and isinstance(history[-1], dict) else {}
    return isinstance(user_message, list) or isinstance(last.get("content"), list)


def _earlier(texts: list[str], request: str) -> list[str]:
    # The history ends with this very request.
    earlier = texts[:-1] if texts[-1:] == [request] else texts
    return [text[:EARLIER_LENGTH] for text in earlier[-EARLIER_REQUESTS:]]


def _hinted(history: list[Any], beside: list[str]) -> list[str]:
    # Hermes keeps what it really sent in `api_content`.
    texts = (
        text
        for message in history
        if isinstance(message, dict)
        for key in ("api_content", "content")
        for text in texts_of(message.get(key))
    )
    hints = "\n".join(text.partition(HEADING)[2] for text in (*texts, *beside))
    return re.findall(r"^[★▸·] (.+?) — ", hints, re.MULTILINE)
