"""The hook of Claude Code, Codex and Gemini CLI as a whole process, for each event that it is registered for."""

import json
from functools import partial
from pathlib import Path
from uuid import uuid4

from bench.scaled import table
from bench.scaled.project import FORBIDDEN, HEARD, projects
from oncue.hosts.hooks.stopping import stop_servers

_SILENT = r"(\{\})?\s*\Z"
_BRIEFED = "additionalContext.*AGENTS_fake.md"
_MODEL = {"model": "fake/plain"}
_DENIED = '"deny".*rule-2'


def _shell(tool, project, *first):
    return {"tool_name": tool, "tool_input": {"command": project.command(*first)}}


def _write(tool, project):
    return {"tool_name": tool, "tool_input": {"file_path": project.new_file(), "content": project.content()}}


def _patch(project):
    added = "".join(f"+{line}\n" for line in project.content().split("\n"))
    patch = f"*** Begin Patch\n*** Add File: {project.new_file()}\n{added}*** End Patch\n"
    return {"tool_name": "apply_patch", "tool_input": {"command": patch}}


def _model_request(project):
    messages = [{"role": "user", "content": json.dumps(message["content"])} for message in project.messages]
    return {"llm_request": {"model": "gemini", "messages": messages}}


_bash = partial(_shell, "Bash")
_gemini_shell = partial(_shell, "run_shell_command")

# A row's name starts with its event. Each has the proof that it did its job, and its fields for a project.
_SHARED = {
    "SessionStart": (_BRIEFED, lambda _: {**_MODEL, "source": "startup", "session_id": uuid4().hex}),
    "SubagentStart": (_BRIEFED, lambda _: {**_MODEL, "agent_id": uuid4().hex}),
    "UserPromptSubmit": (HEARD, lambda p: {"prompt": p.prompt()}),
    "PreToolUse shell": (HEARD, _bash),
    "PreToolUse shell, blocked": (_DENIED, lambda p: _bash(p, FORBIDDEN)),
    "PostToolUse": (HEARD, lambda p: {**_bash(p), "tool_response": {"stdout": p.content()}}),
    "Stop": (HEARD, lambda p: {"last_assistant_message": p.reply()}),
}
ROWS = {
    "claude": {
        **_SHARED,
        "PreToolUse write": (HEARD, partial(_write, "Write")),
        "PostToolUseFailure": (HEARD, lambda p: {**_bash(p), "error": p.content()}),
        "PostToolBatch": (_SILENT, lambda p: {"tool_calls": [{**_bash(p), "tool_response": p.content()}]}),
        "ConfigChange": (_SILENT, lambda _: {"source": "user_settings"}),
    },
    "codex": {**_SHARED, "PreToolUse patch": (HEARD, _patch)},
    "gemini": {
        "SessionStart": (_SILENT, lambda _: {"source": "startup"}),
        "BeforeAgent": (HEARD, lambda p: {"prompt": p.prompt()}),
        "BeforeModel": (_SILENT, _model_request),
        "BeforeTool shell": (HEARD, _gemini_shell),
        "BeforeTool shell, blocked": (_DENIED, lambda p: _gemini_shell(p, FORBIDDEN)),
        "BeforeTool write": (HEARD, partial(_write, "write_file")),
        "AfterTool": (HEARD, lambda p: {**_gemini_shell(p), "tool_response": {"llmContent": p.content()}}),
        "AfterAgent": (HEARD, lambda p: {"prompt_response": p.reply()}),
    },
}


def run(corpus):
    with projects(corpus, *ROWS) as both:
        for host in both[0].places.hook_files:
            rows = ROWS.get(host, {})
            table.require_rows(f"events of {host}", _registered(both[0], host), (name.split()[0] for name in rows))
            table.session_heading(f"The hook of {host}")
            try:
                for name, (proof, fields) in rows.items():
                    start = "" if proof == _SILENT else ".*"
                    attempt = partial(_attempt, host, name.split()[0], fields)
                    table.session_row(name, rf"\Aexit 0\n{start}{proof}", attempt, both)
            finally:
                for project in both:
                    stop_servers(project.places)


def _registered(project, host):
    return json.loads(Path(project.places.hook_files[host]).read_text())["hooks"]


def _attempt(host, event, fields, project):
    """As in a host, a shell runs the line. Pi's file stands in for the transcript, which is only searched."""
    line = _registered(project, host)[event][0]["hooks"][0]["command"]
    session = {"session_id": "present", "cwd": str(project.box.project), "transcript_path": str(project.conversation)}
    payload = json.dumps({"hook_event_name": event, **session, **fields(project)})
    return table.timed_process(project.box, ["/bin/sh", "-c", line], input=payload)
