"""A forecast, for people and for scripts."""

from oncue.engine import wording
from oncue.engine.effects import Decision, Match
from oncue.engine.events import Event
from oncue.preview.foresight import Forecast, if_trusted, unmet
from oncue.problems import Refusal
from oncue.rules.model import Action
from oncue.store.files import JsonObject
from oncue.ui.conditions import spelled
from oncue.workspace.standing import WAITING

_STATES = {
    "off": "is turned off by `enabled: false`",
    "replaced": "is replaced by a nearer rule of its name",
    "copy": "has the same text as another rule, which is sent instead",
    "excluded": "is excluded; `oncue context include` turns it on",
    **{status: f"waits for `oncue trust`: {why}" for status, why in WAITING.items()},
}


def answer_of(forecast: Forecast) -> JsonObject:
    decision = forecast.decision
    optional = {
        "reason": wording.refusal(forecast.scene.event.name, decision.blocks),
        "checks": [{"rule": c.rule.name, "command": c.action.command, "paths": c.paths} for c in decision.checks],
        "held": decision.held_by,
        "command": decision.command,
        "prompt": decision.prompt,
        "matched": {match.rule.name: _reasons(match) for match in decision.matches if match.reasons},
        "untrusted": [match.rule.name for match in forecast.waiting],
    }
    return {
        "verdict": decision.verdict,
        "fired": decision.fired,
        **{key: value for key, value in optional.items() if value},
    }


def narrated(forecast: Forecast, remarks: list[str]) -> str:
    decision = forecast.decision
    lines = [_line(match, decision) for match in decision.matches]
    lines += [f"{_line(match, if_trusted(match, forecast.scene))}, once trusted" for match in forecast.waiting]
    if not forecast.scene.call.understood:
        lines.append("The command could not be understood in full, so a guard fires if its words occur in it.")
    verdict = decision.verdict if decision.matches else "allow, nothing fires"
    return "\n  ".join([f"{_title(forecast.scene.event)} -> {verdict}", *lines, *remarks])


def why_not(name: str, forecast: Forecast) -> list[str]:
    scene = forecast.scene
    entries = [entry for entry in scene.snapshot.entries if name in (entry.name, entry.file.name)]
    if not entries:
        raise Refusal(f"No rule named {name} applies here. `oncue list` shows the rules.")
    remarks = []
    for entry in entries:
        rule = entry.reading.rule or entry.in_force
        if rule is None:
            remarks += [f"{name} is not loaded: {problem.message}" for problem in entry.reading.problems]
        elif any(match.rule.file == rule.file for match in forecast.decision.matches):
            remarks.append(f"{name} fires.")
        elif scene.event.name not in rule.events:
            remarks.append(f"{name} does not fire: it listens to {', '.join(rule.events)}, not {scene.event.name}.")
        elif failed := unmet(entry.in_force or rule, scene):
            remarks += [f"{name} does not fire. Not met: {spelled(condition)}" for condition in failed]
        elif entry.status in _STATES:
            remarks.append(f"{name} matches, but {_STATES[entry.status]}.")
        elif forecast.decision.answer is not None:
            remarks.append(f"{name} matches, but another rule handles the input first.")
        elif scene.event.host in rule.native_to:
            remarks.append(f"{name} matches, but this host loads it by itself.")
        else:
            remarks.append(f"{name} does not fire: its conditions hold, but not for one and the same command or file.")
    return remarks


def _title(event: Event) -> str:
    if event.name in ("reply", "before_stop"):
        return f"reply {event.says!r}" if event.name == "reply" else "the agent stops"
    if not event.tool:
        return f"{'input' if event.name == 'input' else 'prompt'} {event.text!r}"
    subject = f"!{event.command}" if event.name == "user_bash" else event.command or event.input.get("path")
    return f"{'result of ' if event.name == 'tool_result' else ''}{event.tool} {subject!r}"


def _reasons(match: Match) -> list[str]:
    return list(dict.fromkeys(map(str, match.reasons)))


def _line(match: Match, decision: Decision) -> str:
    because = f" ({'; '.join(_reasons(match))})" if match.reasons else ""
    return f"{match.rule.name}{because}: {', '.join(_effect(match, action, decision) for action in match.actions)}"


def _effect(match: Match, action: Action, decision: Decision) -> str:
    match action.type:
        case "inject" if match.rule.name in decision.held_by:
            return "holds the call until the model has read the rule"
        case "inject":
            return "adds its text to the system prompt" if action.into == "system" else "sends its text"
        case "modify":
            return f"changes the command to {decision.command!r}"
        case "transform":
            return f"changes the prompt to {decision.prompt!r}"
        case "tools":
            changes = (("on", action.enable), ("off", action.disable))
            return " and ".join(f"turns {way} {', '.join(tools)}" for way, tools in changes if tools)
        case "block":
            return "blocks"
        case "run":
            return f"runs {action.command!r}" + (f" on {', '.join(match.paths)}" if match.paths else "")
        case "confirm":
            return f"asks first. {action.text}" if not match.rule.file else "asks first"
    return {"notify": "tells the user", "handled": "answers without the model", "annotate": "adds a note"}[action.type]
