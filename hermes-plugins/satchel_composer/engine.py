"""Keeps one Satchel process alive, and talks to it in JSON lines. Nothing here blocks past its time."""

import contextlib
import contextvars
import itertools
import json
import os
import queue
import re
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, NamedTuple

Json = dict[str, Any]

PROTOCOL = 1
# Longer than the first index of a large library takes.
HUNG_SECONDS = 30
# Counted from its start. Later versions of Hermes give a hook 30 seconds, the hint included.
GREETING_SECONDS = 5
INDEXING_SECONDS = 22


class EngineError(Exception):
    pass


class EngineTimeoutError(EngineError):
    pass


class Launch(NamedTuple):
    command: list[str]
    env: dict[str, str]


class Process:
    """One run of the engine. Threads do the reading and writing, since a pipe can block."""

    def __init__(self, launch: Launch, withheld: set[str]) -> None:
        inherited = {name: value for name, value in os.environ.items() if name not in withheld}
        self.child = subprocess.Popen(
            launch.command,
            env={**inherited, **launch.env},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Ctrl+C is meant for Hermes. The engine ends when its input does.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.inboxes: dict[int, queue.SimpleQueue[Json]] = {}
        self.silent_since: float | None = None
        self.has_ended = False
        self.has_stirred = threading.Event()
        self._started = time.monotonic()
        self._outbox: queue.SimpleQueue[Json | None] = queue.SimpleQueue()
        for work, pipe in ((self._read, self.child.stdout), (self._write, self.child.stdin)):
            threading.Thread(target=work, args=(pipe,), daemon=True).start()
        # Its answer tells an engine that is busy with its index from one that will never work.
        self.send({"id": 0, "method": "hello"})

    def send(self, message: Json) -> None:
        self._outbox.put({"protocol": PROTOCOL, **message})

    def left_of(self, seconds: float) -> float:
        return max(0, self._started + seconds - time.monotonic())

    def is_usable(self) -> bool:
        since = self.silent_since
        is_hung = since is not None and time.monotonic() - since > HUNG_SECONDS
        return not (self.has_ended or is_hung or self.child.poll() is not None)

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while (message := self._outbox.get()) is not None:
                pipe.write(json.dumps(message).encode() + b"\n")
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            for line in pipe:
                with contextlib.suppress(ValueError, KeyError, TypeError):
                    message = json.loads(line)
                    number = message["id"]
                    self.silent_since = None
                    self.has_stirred.set()
                    self.inboxes[number].put(message)
        self.has_ended = True
        self.has_stirred.set()
        self._outbox.put(None)
        for inbox in list(self.inboxes.values()):
            inbox.put({"error": "its engine stopped."})
        self.child.wait()


class Engine:
    def __init__(self, home: Path, find_launch: Callable[[], Launch]) -> None:
        self._find_launch = find_launch
        # Hermes has put these in its environment. The engine reads the file afresh for each
        # request, and must not fall back on a value that the user has since removed.
        self._from_dotenv = _names_in(home / ".env") - {"PATH"}
        self._process: Process | None = None
        self._lock = threading.Lock()
        self._ids = itertools.count(1)

    def notify(self, message: Json) -> None:
        with contextlib.suppress(EngineError):
            self._running().send({"id": 0, **message})

    def wait_for_start(self) -> None:
        """Until a new process has read the skills. For an older one it returns at once."""
        process = self._running()
        if not process.has_stirred.wait(process.left_of(GREETING_SECONDS)):
            raise EngineTimeoutError("its engine does not answer.")
        if seconds := process.left_of(INDEXING_SECONDS):
            with contextlib.suppress(EngineTimeoutError):
                self.call({"method": "ping"}, seconds)

    def call(
        self, message: Json, seconds: float, ask_model: Callable[[Json], Json] | None = None
    ) -> Json:
        """`ask_model` answers when the engine wants to borrow Hermes' model."""
        deadline = time.monotonic() + seconds
        process = self._running()
        number = next(self._ids)
        inbox = process.inboxes[number] = queue.SimpleQueue()

        def lend(question: Json) -> None:
            process.send({"id": number, "answer": ask_model(question) if ask_model else {}})

        try:
            process.send({"id": number, **message})
            while "ask" in (reply := inbox.get(timeout=max(0, deadline - time.monotonic()))):
                lender = contextvars.copy_context().run
                threading.Thread(target=lender, args=(lend, reply["ask"]), daemon=True).start()
        except queue.Empty:
            process.silent_since = process.silent_since or time.monotonic()
            raise EngineTimeoutError("its engine does not answer.") from None
        finally:
            del process.inboxes[number]
        if not isinstance(result := reply.get("result"), dict):
            raise EngineError(reply.get("error"))
        return result

    def _running(self) -> Process:
        with self._lock:
            if self._process and self._process.is_usable():
                return self._process
            if self._process:
                self._process.child.kill()
            try:
                self._process = Process(self._find_launch(), self._from_dotenv)
            except (OSError, ValueError, KeyError, TypeError) as error:
                raise EngineError(
                    f"its engine cannot start ({error}). Open Satchel once."
                ) from error
            return self._process


def _names_in(dotenv: Path) -> set[str]:
    try:
        text = dotenv.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return set()
    return set(re.findall(r"^\s*(?:export\s+)?(\w+)\s*=", text, re.MULTILINE))
