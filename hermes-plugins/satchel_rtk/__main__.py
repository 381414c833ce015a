"""Satchel's preview: what the hook would make of some outputs. JSON in and out, and nothing stored."""

import json
import sys
from pathlib import Path
from typing import Any

from .filters import StaysRaw
from .shorten import Settings, shorten
from .storage import Storage


def preview(case: dict[str, Any], settings: Settings, storage: Storage) -> dict[str, str]:
    try:
        shortened = shorten(
            case["command"], case["output"], case["code"], lambda: settings, storage.new_copy_path
        )
    except StaysRaw as reason:
        return {"reason": str(reason)}
    return {"filter": shortened.filter, "text": shortened.text}


if __name__ == "__main__":
    asked = json.load(sys.stdin.buffer)
    chosen, files = Settings(asked["program"], asked["off"]), Storage(Path(asked["folder"]))
    print(json.dumps([preview(case, chosen, files) for case in asked["cases"]]))
