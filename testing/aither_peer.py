"""Serves three tools through adk's A2A server on a free loopback port, and prints its URL."""

import socket
from types import SimpleNamespace

import uvicorn
from adk.a2a import A2AServer
from adk.tools import ToolRegistry
from fastapi import FastAPI


def add(a: int, b: int, note: str = "") -> dict:
    """Adds two numbers."""
    return {"sum": a + b, "note": note}


def explode() -> dict:
    """Always fails."""
    raise RuntimeError("the boiler burst")


def private() -> dict:
    """Is on the card, and not exposed."""
    return {}


tools = ToolRegistry()
for function in (add, explode, private):
    tools.register(function, expose_to_a2a=function is not private)

listener = socket.create_server(("127.0.0.1", 0))
url = f"http://127.0.0.1:{listener.getsockname()[1]}"
app = FastAPI()
A2AServer(agent=SimpleNamespace(name="Abacus", _tools=tools), base_url=url).mount(app)
print(url, flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])
