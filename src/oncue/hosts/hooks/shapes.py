"""What Claude Code, Codex and Gemini CLI have in common. Anything that differs is in the host's own adapter."""

from oncue.hosts.hooks.protocol import Hook
from oncue.hosts.portable.caller import Outcome
from oncue.hosts.portable.exchange import Exchange
from oncue.store.files import JsonObject


def reply(hook: Hook, outcome: Outcome, **specific: object) -> JsonObject:
    """Empty where there is nothing to say. Codex ignores a whole reply that has one key too many."""
    if outcome.context:
        specific["additionalContext"] = outcome.context
    fields: JsonObject = {"hookSpecificOutput": {"hookEventName": hook.name, **specific}} if specific else {}
    return {**fields, "systemMessage": outcome.message} if outcome.notices else fields


def decided(hook: Hook, outcome: Outcome, refusing: str) -> JsonObject:
    """`refusing` is the host's word for a decision against the event."""
    return reply(hook, outcome) | ({"decision": refusing, "reason": outcome.refusal} if outcome.refusal else {})


def on_stop(hook: Hook, exchange: Exchange) -> JsonObject:
    """For Claude Code and Codex. Neither sends the event after the user's own abort."""
    outcome = exchange.stop(hook.fields.get("last_assistant_message") or "")
    return decided(hook, outcome, "block")


def arguments_of(hook: Hook) -> JsonObject:
    arguments = hook.fields.get("tool_input")
    return arguments if isinstance(arguments, dict) else {"input": arguments}


def text_in(value: object) -> str:
    """Every text in a tool's result, whatever its shape. Labels and encoded media are left out."""
    if isinstance(value, dict):
        value = [part for key, part in value.items() if key not in ("type", "base64", "data", "inlineData")]
    if isinstance(value, list):
        return "\n".join(filter(None, map(text_in, value)))
    return value if isinstance(value, str) else ""
