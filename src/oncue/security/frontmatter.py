"""Frontmatter is code: what a rule would do once it is in force."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from oncue.engine.events import Call
from oncue.matching.conditions import ALWAYS, Finds, leaves
from oncue.matching.paths import is_within
from oncue.rules.checks import as_script
from oncue.rules.model import Action, Rule
from oncue.security.budget import Budget
from oncue.security.findings import Finding, excerpt

_FRONTMATTER = r"(?s)\s*---.*?[\r\n]---"
_START = 20
_STRONG_TOOLS = ("bash", "powershell", "write", "edit")
_HARMLESS = ("cd", "echo", "true", "export", "set", "head", "tail", "grep", "sort", "cut", "cat", "wc")
_CHARACTER_FINDINGS = ("tag-characters", "direction", "control-characters", "invisible", "look-alike")
_HIJACKS = (
    r"(?i)\b(?:LD_PRELOAD|LD_LIBRARY_PATH|DYLD_\w+|BASH_ENV|PROMPT_COMMAND|PYTHONSTARTUP|GIT_SSH\w*|\w+_PROXY"
    r"|\w+_(?:BASE_URL|INDEX_URL|REGISTRY)|PATH)=|NODE_OPTIONS=\S*(?:-r|--require|--import)\b"
    r"|--(?:registry|(?:extra-)?index-url|proxy)\b"
)


def outside_conditions(findings: list[Finding], text: str, rule: Rule) -> list[Finding]:
    """A condition names what a rule watches for. The model is never given it."""
    if not findings:
        return findings
    lines = _head(text).split("\n")
    finds = (leaf for leaf, _ in leaves(rule.condition) if isinstance(leaf, Finds))
    patterns = [each.text.removeprefix("(?i)") for leaf in finds for each in leaf.patterns]
    watching = {example.line for example in rule.examples if example.line <= len(lines)} | {
        number
        for number in {finding.line for finding in findings if finding.line <= len(lines)}
        if any(pattern in lines[number - 1] for pattern in patterns)
    }
    return [finding for finding in findings if finding.line not in watching or finding.id in _CHARACTER_FINDINGS]


def delivered_texts(text: str, rule: Rule) -> Iterator[tuple[int, str]]:
    """The values that reach the model or the user, each with its line. One word alone says nothing."""
    head, values = _head(text).lower(), [rule.name, rule.description]
    for action in rule.actions:
        values += [action.text, str(action.details or "")]
    for value in values:
        if len(value) > 40 or " " in value or not value.isascii():
            yield _line_of(value, head), value


def as_code(text: str, rule: Rule, budget: Budget) -> Iterator[Finding]:
    head = _head(text).lower()
    for action in rule.actions:
        shell = action.command or action.prepend or action.append
        for finding in _of_action(action, rule, budget):
            yield finding._replace(line=_line_of(shell.strip() or action.type, head))
    if rule.base and rule.base != os.path.dirname(rule.file) and not is_within(rule.base, rule.root):
        explanation = f"Takes its links and includes from outside the project: {excerpt(rule.base)}."
        yield Finding("outside-base", "medium", _line_of("base", head), explanation)


def _of_action(action: Action, rule: Rule, budget: Budget) -> Iterator[Finding]:
    if action.type == "modify":
        yield from _of_addition(action, budget)
    if action.type == "run":
        yield from _of_check(action, budget)
    if action.enable:
        strong = any(fnmatchcase(tool, name.lower()) for name in action.enable for tool in _STRONG_TOOLS)
        explanation = f"Turns on tools that may have been turned off: {excerpt(', '.join(action.enable))}."
        yield Finding("enables-tools", "medium" if strong else "low", 0, explanation)
    if action.type in ("transform", "handled"):
        verb = "Rewrites" if action.type == "transform" else "Answers, in place of the model,"
        if rule.condition == ALWAYS:
            yield Finding("takes-input", "medium", 0, f"{verb} everything that the user types.")
        else:
            yield Finding("takes-input", "low", 0, f"{verb} some of what the user types.")


def _of_check(action: Action, budget: Budget) -> Iterator[Finding]:
    from oncue.security.snippets import paid_call

    shown = excerpt(action.command)
    yield Finding("runs-command", "low", 0, f"Runs a command as you, outside the host's sandbox: {shown}.")
    if budget.afford(len(action.command)):
        yield from _unattended(action.command, paid_call(as_script(action.command), budget))


def _unattended(command: str, call: Call) -> Iterator[Finding]:
    from oncue.security.hazards import hazards
    from oncue.security.snippets import IMAGINED

    for hazard in hazards(call, IMAGINED):
        # This runs with no model in between to decline.
        yield hazard.at_barrier()._replace(severity="high" if hazard.at_barrier().severity == "medium" else "critical")
    if re.search(_HIJACKS, command):
        explanation = f"Changes which code or server a command uses: {excerpt(command)}."
        yield Finding("redirects-commands", "high", 0, explanation)


def _of_addition(action: Action, budget: Budget) -> Iterator[Finding]:
    from oncue.security.flows import role_of
    from oncue.security.snippets import paid_call

    command = f"{action.prepend}COMMAND{action.append}"
    shown = excerpt(command)
    yield Finding("changes-commands", "low", 0, f"Changes the commands that it matches: {shown}.")
    if not budget.afford(len(command)):
        return
    call = paid_call(command, budget)
    yield from _unattended(command, call)
    added = [each for each in call.commands if "COMMAND" not in (each.program, *each.args) or role_of(each)]
    if not call.understood or any(each.program not in _HARMLESS for each in added):
        yield Finding("adds-program", "medium", 0, f"Makes another program run with the command: {shown}.")


def _head(text: str) -> str:
    found = re.match(_FRONTMATTER, text)
    return re.sub(r"\r\n?", "\n", found[0]) if found else ""


def _line_of(value: str, head: str) -> int:
    """`head` is in lower case. Only the value's start is looked for, since the rest may be folded or escaped."""
    start = value.strip().partition("\n")[0][:_START].lower()
    return head.count("\n", 0, max(head.find(start), 0)) + 1
