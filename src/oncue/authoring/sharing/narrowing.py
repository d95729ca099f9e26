"""Restates a rule with only what No More Agents Dot MD knows, since its users import from the same registry.

That extension skips keys and regexes that it does not understand. A guard whose `runs` it skipped would block every
call, so whatever has no counterpart is refused, and whatever has a near one is noted.
"""

import re
from itertools import product
from math import prod

from oncue.authoring.sharing import regexes
from oncue.matching.conditions import Condition, Failed, Finds, Joined, Leaf, Pattern, Within, leaves
from oncue.problems import Refusal, shown
from oncue.rules.match import joined, key_of
from oncue.rules.model import Action, Rule

_MOST_ALTERNATIVES = 32
_LONGEST_REGEX = 200
_KINDS = {
    **dict.fromkeys(("input", "command", "result", "cwd"), ("contains", "regex")),
    "model": ("contains",), "tool": ("name",), "source": ("name",),
}  # fmt: skip
_TOOLS = {"read": ("read",), "write": ("write", "edit")}
_LOSSES = {
    "words": "`words` became a regex on the prompt. It knows -s, -es, -ed and -ing, and no longer ignores accents.",
    "runs": "`runs` became a regex on the command. It misses synonyms of flags and, outside oncue, wrappers such as "
    "`sudo` and options before a subcommand. Advice no longer holds the call.",
    "paths": "`paths` became a regex on a file tool's path, at any depth. It no longer sees shell commands or "
    "patches, and advice no longer holds the call.",
}


def narrowed(rule: Rule) -> tuple[Rule, list[str]]:
    """The rule, and how it now differs. Its condition is one map's worth of leaves, or `any` of several."""
    if not rule.enabled:
        raise Refusal("The long form has no `enabled`. Turn the rule on first.")
    if len(rule.actions) > 1:
        raise Refusal("The long form has one action a rule. Split it into a rule for each.")
    if rule.actions[0].type == "run" or {"reply", "before_stop"}.intersection(rule.events):
        raise Refusal("The long form has no checks, stop gates or reply rules. Share this one in a team's registry.")
    keys = {key_of(leaf).name for leaf, _ in leaves(rule.condition)}
    if "words" in keys and not set(rule.events) <= {"before_agent_start", "input"}:
        raise Refusal("The long form cannot keep `words` to prompts in a rule that also sees tools. Split it in two.")
    notes = [loss for key, loss in _LOSSES.items() if key in keys]
    condition = joined("any", [_one_map(group) for group in _alternatives(rule.condition)])
    action = _action(rule.actions[0], rule.body, notes)
    body = action.text if action.type == "inject" and action.text else rule.body
    action = action._replace(text="") if action.type == "inject" else action
    return rule._replace(condition=condition, actions=(action,), body=body.strip(), examples=()), notes


def _alternatives(condition: Condition) -> list[list[Leaf]]:
    """The condition as an OR of ANDs, because the long form has `any` but no `all`."""
    if not isinstance(condition, Joined):
        return [_restated(condition)]
    if condition.operator == "not":
        raise Refusal("The long form has no `not`. Remove it, or say the same in a `regex`.")
    parts = [_alternatives(part) for part in condition.parts]
    if (sum if condition.operator == "any" else prod)(map(len, parts)) > _MOST_ALTERNATIVES:
        raise Refusal(f"The long form would need over {_MOST_ALTERNATIVES} alternatives. Split the rule.")
    if condition.operator == "any":
        return [group for part in parts for group in part]
    return [[leaf for group in groups for leaf in group] for groups in product(*parts)]


def _one_map(group: list[Leaf]) -> Condition:
    unique = list(dict.fromkeys(group))
    names = [key_of(leaf).name for leaf in unique]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise Refusal(f"The long form cannot require two conditions on `{twice}` at once. Join them in one.")
    return joined("all", list(unique))


def _restated(leaf: Leaf) -> list[Leaf]:
    if isinstance(leaf, Within):
        return [leaf]
    if isinstance(leaf, Failed) or leaf.key not in (*_KINDS, *_LOSSES):
        hint = " Look for the failure's text with `result`." if isinstance(leaf, Failed) else " Remove it."
        raise Refusal(f"The long form has nothing like `{key_of(leaf).name}`.{hint}")
    convert = {"words": regexes.for_words, "runs": regexes.for_runs, "paths": regexes.for_paths}.get(leaf.key)
    tools = [Finds("tool", tuple(Pattern("name", name) for name in _TOOLS[leaf.access]))] if leaf.access else []
    if convert:
        patterns = tuple(Pattern("regex", regex) for pattern in leaf.patterns for regex in convert(pattern.text))
        leaf = Finds("command" if leaf.key == "runs" else "input", patterns)
    for pattern in leaf.patterns:
        if fault := _fault(leaf.key, pattern):
            raise Refusal(f"The long form cannot take {shown(pattern.text)} under `{leaf.key}`: {fault}.")
    # Names are exact in the long form, where Pi's are lower-case. Substrings are written before regexes.
    exact = (one._replace(text=one.text.lower()) if one.kind == "name" else one for one in leaf.patterns)
    return [*tools, leaf._replace(patterns=tuple(sorted(exact, key=lambda pattern: pattern.kind)))]


def _fault(key: str, pattern: Pattern) -> str | None:
    kind, text = pattern
    if kind not in _KINDS[key] or (kind == "name" and re.search(r"[*?\[{]", text)):
        return "it takes only plain names there. List them"
    if key == "cwd" and text.startswith("~"):
        return "it has no `~`. Leave that part out"
    if kind != "regex":
        return None
    if re.match(r"\(\?[ims]+\)", text):
        return "its regexes have no flags. Write both cases, as in `[Ff]ail`"
    if len(text) > _LONGEST_REGEX:
        return f"its regexes end at {_LONGEST_REGEX} characters. Shorten or split the pattern"
    if re.search(r"\([^()]*[+*{][^()]*\)[+*{]", re.sub(r"\\.|\[[^\]]*\]", "x", text)):
        return "it skips a regex that repeats a repeating group. Simplify it"
    return None


def _action(action: Action, body: str, notes: list[str]) -> Action:
    if action.type == "transform" and re.search(r"\{(input|args)\}", action.text):
        raise Refusal("The long form has no `{input}` or `{args}`. Make the text fixed.")
    if action.repeat or action.hold is not None or action.into != "conversation":
        notes.append("`repeat`, `hold` and `into` have no effect outside oncue.")
    if action.type == "handled":
        notes.append("Outside oncue, `handled` swallows the input without showing the text.")
    if action.type == "inject":
        return action
    text = action.text or (body if action.type in ("block", "confirm", "annotate") else "")
    if "\n" in text:
        notes.append("The action's text was put on one line.")
    return action._replace(text=" ".join(text.split()))
