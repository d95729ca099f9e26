import json
import os
import sys
from collections.abc import Iterator

import click

from oncue.commands.invocation import Invocation, json_option
from oncue.engine.events import LARGEST_EVENT, TOO_LARGE, Event
from oncue.preview.explanation import answer_of, narrated, why_not
from oncue.preview.foresight import Forecast, earlier_calls, event_from, forecast
from oncue.problems import Refusal
from oncue.store.files import JsonObject
from oncue.wire import decode
from oncue.workspace.workspace import Workspace


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("text", nargs=-1, type=click.UNPROCESSED)
@click.option("--prompt", help="What the user types.")
@click.option("--command", "shell", help="A shell command that the agent runs.")
@click.option("--read", type=click.Path(readable=False), help="A file that the agent reads.")
@click.option("--write", "--path", type=click.Path(readable=False), help="A file that the agent writes.")
@click.option("--content", default="", help="The text written, with --write.")
@click.option("--result", help="The tool's output: judges its result in place of the call.")
@click.option("--failed", is_flag=True, help="The tool failed: judges its result in place of the call.")
@click.option("--reply", help="What the model says.")
@click.option("--stop", is_flag=True, help="The agent stops, after any --write and then any --command.")
@click.option("--model", help="As provider/id.")
@click.option("--rule", help="Say why this rule does or does not fire.")
@click.option("--batch", is_flag=True, help="Read one JSON event a line, and print one JSON answer a line.")
@json_option
@click.pass_obj
def command(
    here: Invocation, /, text: tuple[str, ...], rule: str | None, batch: bool, as_json: bool, **given: str
) -> None:
    """Say what would fire, and why. Nothing is run or recorded.

    Plain TEXT is tried as a prompt, as a shell command and, if it is one word, as a file to write.
    """
    # Its own workspace, since it must not change which nested rules a running session has met.
    workspace = here.workspace.twin()
    if batch:
        if here.session:
            raise click.UsageError("--batch reads standard input, so it works only in a shell.")
        return _batch(workspace)
    if text and (given["shell"] or given["prompt"]):
        raise click.UsageError("Put quotes around the whole command or prompt.")
    forecasts = list(_forecasts(workspace, " ".join(text), {**given, "model": given["model"] or here.model}))
    if not forecasts:
        raise click.UsageError("Give some text, or one of --prompt, --command, --read, --write, --reply and --stop.")
    reasons = [why_not(rule, one) if rule else [] for one in forecasts]
    if as_json:
        answers = [answer_of(one) | ({"why": why} if rule else {}) for one, why in zip(forecasts, reasons, strict=True)]
        return here.show_json(answers)
    here.person.show("\n\n".join(narrated(one, why) for one, why in zip(forecasts, reasons, strict=True)))
    if errors := forecasts[-1].scene.snapshot.errors:
        here.warn(f"Rule files have errors ({len(errors)}), and those rules are left out. `oncue check` shows them.")
    return None


def _forecasts(workspace: Workspace, text: str, given: JsonObject) -> Iterator[Forecast]:
    def event(name: str, **fields: object) -> Event:
        return event_from({"event": name, "model": given["model"], **fields}, workspace.cwd)

    if prompt := given["prompt"] or text:
        is_shell = prompt.startswith("!")
        first = forecast(workspace, event("user_bash", text=prompt[1:]) if is_shell else event("input", text=prompt))
        if first.decision.matches or first.waiting or is_shell:
            yield first
        if first.decision.prompt or (first.decision.answer is None and not is_shell):
            yield forecast(workspace, event("before_agent_start", text=first.decision.prompt or prompt))
    calls = _calls(text, given, workspace.cwd)
    if given["stop"]:
        failed = "bash" if given["failed"] else None
        done = [event("tool_result", tool=tool, input=calls[tool], failed=tool == failed) for tool in reversed(calls)]
        yield forecast(workspace, event("before_stop", text=given["reply"]), done)
        return
    finished = given["result"] is not None or given["failed"]
    outcome = {"result": given["result"], "failed": given["failed"]} if finished else {}
    for tool, arguments in calls.items():
        call = event("tool_result" if finished else "tool_call", tool=tool, input=arguments, **outcome)
        yield forecast(workspace, call)
    if given["reply"]:
        yield forecast(workspace, event("reply", text=given["reply"]))


def _calls(text: str, given: JsonObject, cwd: str) -> dict[str, JsonObject]:
    """The arguments for each tool that the options or the plain text speak of."""
    is_path = len(text.split()) == 1 and (os.sep in text or "." in text or os.path.exists(os.path.join(cwd, text)))
    calls: dict[str, JsonObject] = {}
    if command := given["shell"] or (not text.startswith("!") and text):
        calls["bash"] = {"command": command}
    if given["read"]:
        calls["read"] = {"path": given["read"]}
    if path := given["write"] or (is_path and text):
        calls["write"] = {"path": path, "content": given["content"]}
    return calls


def _batch(workspace: Workspace) -> None:
    """A line that cannot be judged is answered with a block, so that answers stay in step and none fails open."""
    refused = False
    for line in sys.stdin.buffer:
        if not line.strip():
            continue
        try:
            if len(line) > LARGEST_EVENT:
                raise Refusal(TOO_LARGE)
            fields, cwd = _parsed(line), workspace.cwd
            answer = answer_of(forecast(workspace, event_from(fields, cwd), earlier_calls(fields, cwd)))
        except Refusal as refusal:
            answer, refused = {"verdict": "block", "fired": [], "error": str(refusal)}, True
        print(json.dumps(answer), flush=True)
    if refused:
        raise click.exceptions.Exit(1)


def _parsed(line: bytes) -> object:
    try:
        return decode(line)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"This line is not JSON: {error}.") from error
