"""The table in filters.json, and whether an output has the shape that a filter expects."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path


class StaysRaw(Exception):  # noqa: N818 - it is no error
    """Its message says why, in a sentence."""


@dataclass(frozen=True)
class Filter:
    """Every field from `needed_flag` on is a regular expression, but for `least_lines`."""

    id: str
    command: str
    expects: str
    # Why this filter is not used at all.
    never: str = ""
    needed_flag: str = ""
    forbidden_flag: str = ""
    # Sections that may be there, and are not held against `line`.
    aside: list[str] = field(default_factory=list)
    # How each line that is not blank starts.
    line: str = ""
    needs: str = ""
    least_lines: int = 0
    # How rtk's answer starts.
    result: str = ""
    # What it finds in the output has to be in rtk's answer too.
    kept: str = ""
    # What it finds has to be there as whole lines, in order, and to the byte.
    verbatim: str = ""
    # How rtk says that it has left out what must stay.
    lossy: str = ""
    # What it finds is added to rtk's answer, which leaves it out.
    restore: str = ""

    def require_shape(self, arguments: list[str], output: str) -> None:
        if self.never:
            raise StaysRaw(self.never)
        rest = output
        for section in self.aside:
            rest = re.sub(section, "", rest, flags=re.MULTILINE)
        lines = [line for line in rest.split("\n") if line.strip()]
        start = re.compile(self.line)
        fits = (
            (not self.needed_flag or _has(arguments, self.needed_flag))
            and not _has(arguments, f"--help$|--version$|{self.forbidden_flag or '(?!)'}")
            and len(lines) > self.least_lines
            and all(start.match(line) for line in lines)
            and re.search(self.needs, output, re.MULTILINE)
        )
        if not fits:
            raise StaysRaw(f"The {self.id} filter is only for {self.expects}.")

    def finish(self, output: str, answer: str) -> str:
        """Checks rtk's answer against the output, and puts back what it must not lose."""
        answer = answer.strip("\n")
        if not re.match(self.result, answer):
            raise StaysRaw("rtk's answer is not what this filter gives.")
        lines = iter(answer.split("\n"))
        if (
            any(text.rstrip() not in answer for text in set(_found(self.kept, output)))
            or not all(line in lines for line in _found(self.verbatim, output))
            or any(_found(self.lossy, answer))
        ):
            raise StaysRaw("rtk would drop a file, a finding or a line of the diff.")
        return "\n".join([answer, *(text.strip() for text in _found(self.restore, output))])


def _has(arguments: list[str], flag: str) -> bool:
    return any(re.match(flag, argument) for argument in arguments)


def _found(pattern: str, text: str) -> Iterator[str]:
    matches = re.finditer(pattern, text, re.MULTILINE) if pattern else ()
    return (match[match.lastindex or 0] for match in matches)


def _load() -> dict[str, Filter]:
    rows = json.loads(Path(__file__).with_name("filters.json").read_text(encoding="utf-8"))
    renamed = (
        {re.sub("([A-Z])", r"_\1", key).lower(): value for key, value in row.items()}
        for row in rows
    )
    return {row["command"]: Filter(**row) for row in renamed}


FILTERS = _load()
