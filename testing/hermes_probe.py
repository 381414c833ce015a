"""Asks the real Hermes a question: `hermes_probe.py FUNCTION < arguments.json`."""

import json
import sys
from importlib import import_module
from pathlib import Path


def list_skills():
    from tools.skills_tool import skills_list

    return json.loads(skills_list())["skills"]


def view_skills(names):
    from tools.skills_tool import skill_view

    answers = {name: json.loads(skill_view(name)) for name in names}
    return {name: {**answer, "folder": answer.get("skill_dir")} for name, answer in answers.items()}


def slash_commands():
    from agent.skill_commands import scan_skill_commands

    return {command: skill["name"] for command, skill in scan_skill_commands().items()}


def invoke(command, instruction):
    from agent.skill_commands import build_skill_invocation_message, scan_skill_commands

    scan_skill_commands()
    return build_skill_invocation_message(command, instruction)


def try_skills():
    """By folder: whether it is listed, indexed, loaded and run by slash command, and its YAML."""
    import tools.skills_tool as tool
    from agent import prompt_builder, skill_commands, skill_utils
    from tools import skill_usage

    skill_usage.bump_use = lambda _: None  # It waits for the disk.

    class Everything(set):
        def __contains__(self, name):
            return name in {name}

    def works(attempt):
        try:
            return bool(attempt())
        except Exception:
            return False

    def is_indexed(file):
        is_offered, fields, description = prompt_builder._parse_skill_file(file)
        entry = prompt_builder._build_snapshot_entry(file, tool.SKILLS_DIR, fields, description)
        # Hermes stops at the first name that hides the skill, so here none does.
        for key, names in entry["conditions"].items():
            tools = Everything("x") if key.startswith("requires") else set()
            prompt_builder._skill_should_show({key: names}, tools, tools)
        return is_offered

    def trial(file):
        # Hermes reads every skill for each lookup, and one bad skill spoils its list for all.
        skill_utils.iter_skill_index_files = lambda *_: [file]
        tool._SKILLS_CACHE.clear()
        listed = json.loads(tool.skills_list()).get("skills") or [{}]
        name = listed[0].get("name")
        text = file.read_text(encoding="utf-8")
        frontmatter = text[3:].split("\n---\n")[0]
        return {
            "name": name,
            "isYaml": works(lambda: [skill_utils.yaml_load(frontmatter)]),
            "isIndexed": works(lambda: is_indexed(file)),
            "isLoaded": works(lambda: json.loads(tool.skill_view(name))["success"]),
            "isRun": works(lambda: invoke(*skill_commands.scan_skill_commands(), "")),
        }

    files = sorted(tool.SKILLS_DIR.rglob("SKILL.md"))
    return {file.parent.relative_to(tool.SKILLS_DIR).as_posix(): trial(file) for file in files}


def manage_skill(arguments):
    from tools.skill_manager_tool import skill_manage

    return json.loads(skill_manage(**arguments))


def manage_skills(calls):
    return [manage_skill(arguments) for arguments in calls]


def list_taps():
    from tools.skills_hub import TapsManager

    return TapsManager().list_taps()


def content_hash(folder):
    from tools.skills_guard import content_hash

    return content_hash(Path(folder))


def scan_verdicts(folders):
    from tools.skills_guard import scan_skill

    return [scan_skill(Path(folder), source="community").verdict for folder in folders]


def invoke_bundle(command):
    from agent.skill_bundles import build_bundle_invocation_message

    return build_bundle_invocation_message(command)


def read_yaml(texts):
    import yaml

    return [yaml.safe_load(text) for text in texts]


def run_hooks(calls):
    """Each call is a hook's name and arguments. Gives what the plugins return, and the time."""
    import time

    from hermes_cli.plugins import discover_plugins, invoke_hook

    discover_plugins()
    results = []
    for hook, arguments in calls:
        start = time.perf_counter()
        returned = invoke_hook(hook, **arguments)
        results.append({"returned": returned, "ms": (time.perf_counter() - start) * 1000})
    return results


def run_logged_hooks(calls):
    from hermes_logging import setup_logging

    setup_logging()
    return run_hooks(calls)


def run_tools(calls):
    import tools.skills_tool  # noqa: F401 - it registers its tools
    from hermes_cli.plugins import discover_plugins
    from tools.registry import registry

    discover_plugins()
    return [json.loads(registry.dispatch(name, arguments)) for name, arguments in calls]


def converse(url, steps, choices):
    """Many turns in one process, with a user who meets each question with the next of `choices`.

    A step is a prompt, or one of: {"slash": [command, text]}, {"write": [file, text]},
    {"summary": text} for a compression, and {"open": id, "resume": bool, "preload": [skill]}.
    """
    import os

    os.environ["HERMES_INTERACTIVE"] = "1"
    from agent.context_compressor import SUMMARY_PREFIX
    from agent.skill_commands import build_preloaded_skills_prompt
    from hermes_cli.plugins import discover_plugins, invoke_hook
    from run_agent import AIAgent
    from tools.terminal_tool import set_approval_callback

    answers, questions, history, agent = [], [], [], None

    def approve(command, description, **_):
        questions.append(f"{command}: {description}")
        return choices.pop(0)

    def close(reason):
        invoke_hook("on_session_finalize", session_id=agent.session_id, reason=reason)

    discover_plugins()
    set_approval_callback(approve)
    for step in steps:
        match step:
            case {"open": session}:
                if agent:
                    close("session_boundary")
                if not step.get("resume"):
                    history = []
                    if agent:
                        invoke_hook("on_session_reset", session_id=session)
                agent = AIAgent(
                    base_url=url,
                    api_key="test",
                    provider="custom",
                    model="scripted",
                    session_id=session,
                    enabled_toolsets=["terminal", "file", "skills", "todo", "code_execution"],
                    ephemeral_system_prompt=build_preloaded_skills_prompt(step.get("preload", []))[
                        0
                    ],
                    quiet_mode=True,
                )
            case {"write": [file, text]}:
                Path(file).write_text(text)
            case {"summary": text}:
                history = [
                    {"role": "user", "content": f"{SUMMARY_PREFIX}\n{text}"},
                    {"role": "assistant", "content": "Noted."},
                ]
            case _:
                prompt = step if isinstance(step, str) else invoke(*step["slash"])
                result = agent.run_conversation(prompt, conversation_history=history)
                history = result["messages"]
                answers.append(result["final_response"])
    close("shutdown")
    return {"answers": answers, "questions": questions}


def chat(steps):
    """As a gateway does it: a new agent for each message, and the history from Hermes' database.

    A step is {"write": [file, text]}, or {"session": id, "say": content}. With "isLive" the history
    is the one in memory, as in a terminal. With "review" the background review follows, and "mode"
    is another format for requests.
    """
    import threading

    from gateway.session_context import declare_stateless_channel
    from hermes_cli.plugins import discover_plugins
    from hermes_cli.runtime_provider import resolve_runtime_provider
    from hermes_state import SessionDB
    from run_agent import AIAgent

    discover_plugins()
    declare_stateless_channel()  # A parent then waits for its children.
    database, runtime, history = SessionDB(), resolve_runtime_provider(), []
    for step in steps:
        if "write" in step:
            Path(step["write"][0]).write_text(step["write"][1])
            continue
        agent = AIAgent(
            **{key: runtime[key] for key in ("base_url", "api_key", "provider")},
            api_mode=step.get("mode", runtime["api_mode"]),
            model="claude-scripted",
            session_id=step["session"],
            session_db=database,
            enabled_toolsets=["terminal", "skills", "delegation", "file", "satchel"],
            quiet_mode=True,
        )
        if not step.get("isLive"):
            history = database.get_messages_as_conversation(step["session"])
        history = agent.run_conversation(step["say"], conversation_history=history)["messages"]
        if step.get("review"):
            agent._spawn_background_review(history, review_skills=True)
            for thread in threading.enumerate():
                if thread.name == "bg-review":
                    thread.join()


def send_requests(calls):
    """Each is a session and a request. Gives what the middleware makes of it."""
    from hermes_cli.middleware import apply_llm_request_middleware, run_llm_execution_middleware
    from hermes_cli.plugins import discover_plugins

    def send(session, request):
        request = apply_llm_request_middleware(request, session_id=session).payload
        return run_llm_execution_middleware(request, lambda sent: sent, session_id=session)

    discover_plugins()
    return [send(*call) for call in calls]


def time_middleware(request, count):
    """Milliseconds for each of `count` passes: in the plugins alone, and with Hermes' copying."""
    import time
    from copy import deepcopy

    from hermes_cli.middleware import apply_llm_request_middleware
    from hermes_cli.plugins import discover_plugins, invoke_middleware

    def timed(run):
        own = deepcopy(request)
        start = time.perf_counter()
        run(request=own, session_id="timed")
        return (time.perf_counter() - start) * 1000

    def plugins(**arguments):
        invoke_middleware("llm_request", **arguments)

    discover_plugins()
    return [[timed(run) for _ in range(count)] for run in (plugins, apply_llm_request_middleware)]


def time_tool_calls(calls, count):
    """Milliseconds for each of `count` passes through Hermes' three steps around an empty tool."""
    import time

    import tools.file_tools  # noqa: F401 - plugins resolve paths with it
    from hermes_cli.middleware import apply_tool_request_middleware, run_tool_execution_middleware
    from hermes_cli.plugins import discover_plugins, invoke_hook, resolve_pre_tool_block

    discover_plugins()
    ids = {"session_id": "session", "task_id": "task"}
    history = [{"role": role, "content": "word " * 200} for role in ("user", "assistant") * 100]
    invoke_hook("pre_llm_call", user_message="Go.", conversation_history=history, **ids)

    def once(tool, args, number):
        start = time.perf_counter()
        context = {**ids, "tool_call_id": f"call-{number}"}
        args = apply_tool_request_middleware(tool, args, **context).payload
        resolve_pre_tool_block(tool, args, **context)
        run_tool_execution_middleware(tool, args, lambda _: "{}", **context)
        return (time.perf_counter() - start) * 1000

    return [[once(tool, args, number) for number in range(count)] for tool, args in calls]


def evaluate(plugin, expressions):
    """Each in the namespace of a plugin's package. `load` imports a module of Hermes."""
    from hermes_cli.plugins import discover_plugins

    discover_plugins()
    module = next(one for name, one in sys.modules.items() if name.endswith(f".{plugin}"))
    names = {**vars(module), "load": import_module}
    return [eval(expression, names) for expression in expressions]


def skills_prompt():
    from agent.prompt_builder import build_skills_system_prompt

    return build_skills_system_prompt()


def mcp_tools():
    from tools.mcp_tool import discover_mcp_tools, shutdown_mcp_servers

    names = discover_mcp_tools()
    shutdown_mcp_servers()
    return names


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.load(sys.stdin))))
