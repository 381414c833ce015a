"""Finds the one program whose output a command line gives."""

import re

from .filters import FILTERS, Filter, StaysRaw

MAX_LENGTH = 2000

# Most commands name no tool of ours, and are never parsed.
ANY_TOOL = re.compile(rf"\b(?:{'|'.join({name.split()[0] for name in FILTERS})}|fdfind|py\.test)\b")
TOKEN = re.compile(
    r"""2>&1|2> ?/dev/null|&&|(?:[^\s;&|<>()`'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+|\S|\n"""
)
OPERATORS = frozenset([*";&|<>()`'\"\\\n", "&&"])
ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
SILENT = frozenset(["cd", "source", "."])
ALIASES = {"fdfind": "fd", "py.test": "pytest"}

UV_OPTIONS = {
    "--with",
    "--python",
    "-p",
    "--project",
    "--directory",
    "--package",
    "--extra",
    "--group",
    "--from",
    "--env-file",
}
# Programs that run another, with those of their options that take a value.
WRAPPERS: dict[str, set[str]] = {
    "env": {"-u", "-C"},
    "sudo": {"-u"},
    "npx": {"-p", "--package"},
    "bunx": set(),
    "pnpm exec": set(),
    "uv run": UV_OPTIONS,
    "uvx": UV_OPTIONS,
    "poetry run": set(),
}
OPTIONS_BEFORE_SUBCOMMAND = {"-C", "-c", "--git-dir", "--work-tree", "--config"}

UNKNOWN = "rtk has no filter for this command."


def filter_for(command: str) -> tuple[Filter, list[str]]:
    """The filter, and the program's arguments."""
    if len(command) > MAX_LENGTH or not ANY_TOOL.search(command):
        raise StaysRaw(UNKNOWN)
    if re.search(r"\bRTK_DISABLED=[\"']?1", command):
        raise StaysRaw("RTK_DISABLED=1 asks for the original.")
    words = _unwrapped(_last_command(command))
    program = _name(words[0]) if words else ""
    if program == "rtk":
        raise StaysRaw("It has been through rtk already.")
    rest = _after_options(words[1:], OPTIONS_BEFORE_SUBCOMMAND)
    found = FILTERS.get(program) or FILTERS.get(" ".join([program, *rest[:1]]))
    if not found:
        raise StaysRaw(UNKNOWN)
    return found, words[1:]


def _last_command(command: str) -> list[str]:
    """Its words, if only commands that print nothing come before it."""
    words: list[str] = []
    for token in TOKEN.findall(command.replace("\\\n", " ").strip().removesuffix(";")):
        # After a semicolon, a `cd` may have failed.
        is_quiet = bool(words) and (
            words[0] == "export"
            or all(map(ASSIGNMENT.match, words))
            or (token == "&&" and words[0] in SILENT)
        )
        if token in ("&&", ";", "\n") and is_quiet:
            words = []
        elif token in OPERATORS:
            raise StaysRaw("The output is that of a pipeline, or of several commands.")
        elif not token.startswith("2>"):
            words.append(re.sub("[\"']", "", token))
    return words


def _unwrapped(words: list[str]) -> list[str]:
    while words:
        program = _name(words[0])
        pair = " ".join([program, *words[1:2]])
        if ASSIGNMENT.match(words[0]):
            words = words[1:]
        elif re.fullmatch(r"(python[\d.]*|py) -m", pair):
            words = words[2:]
        elif program in WRAPPERS:
            words = _after_options(words[1:], WRAPPERS[program])
        elif pair in WRAPPERS:
            words = _after_options(words[2:], WRAPPERS[pair])
        else:
            break
    return words


def _after_options(words: list[str], with_value: set[str]) -> list[str]:
    while words and words[0].startswith(("-", "+")):
        words = words[2:] if words[0] in with_value else words[1:]
    return words


def _name(word: str) -> str:
    name = re.split(r"[/\\]", word)[-1].partition("@")[0].removesuffix(".exe")
    return ALIASES.get(name, name)
