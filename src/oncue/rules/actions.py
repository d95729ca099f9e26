"""Reads a rule's actions, with the fields that stand in them or at the top level."""

from typing import Any, NamedTuple, cast

from oncue.problems import shown
from oncue.rules import values
from oncue.rules.checks import LONGEST_SECONDS, command_error
from oncue.rules.escapes import literal
from oncue.rules.keys import ACTION_KEYS, ACTIONS, TOP_KEYS, Key, folded
from oncue.rules.model import Action, ActionType
from oncue.rules.nodes import Entry, Map, Mistake, Node, Scalar
from oncue.rules.report import Report
from oncue.rules.spelling import listed, nearest, nearest_key


class Field(NamedTuple):
    key: Key
    line: int
    value: object


def read_actions(entry: Entry | None, top: list[tuple[Key, Entry]], body: str, report: Report) -> list[Action]:
    shared = _fields(top, report)
    nodes: tuple[Node, ...] = (Scalar(1, "inject"),)
    if entry is not None:
        nodes = report.attempt(_listed_actions, entry.value) or ()
    read = [report.attempt(_action, node, shared, body, report) for node in nodes]
    actions = [action for action in read if action is not None]
    if nodes and len(actions) == len(nodes):
        for field in shared:
            if not any(action.type in field.key.actions for action in actions):
                # Without `action`, such a field shows that some other action was meant.
                (report.error if entry is None else report.warn)(field.line, _no_effect(field.key))
    return actions


def _listed_actions(node: Node) -> tuple[Node, ...]:
    key = TOP_KEYS["action"]
    if isinstance(node, Scalar) and "," in node.text and ":" not in node.text:
        return tuple(Scalar(node.line, word) for word in values.choices(key, node))
    return values.items(key, node)


def _no_effect(key: Key) -> str:
    return f"`{key.name}` has no effect on this action. Remove it, or use `action:` {listed(key.actions)}."


def _unknown_field(entry: Entry, report: Report) -> None:
    fault = f"{shown(entry.key)} is not a field of an action."
    if folded(entry.key) in TOP_KEYS:
        report.error(entry.line, f"{fault} Move it to the top level, without an indent.")
    elif folded(entry.key) in ACTIONS:
        report.error(entry.line, f"{fault} Write `type: {folded(entry.key)}`, with its fields beside it.")
    elif meant := nearest_key(entry.key, ACTION_KEYS) or nearest_key(entry.key, TOP_KEYS):
        where = "" if folded(meant) in ACTION_KEYS else ", at the top level"
        report.error(entry.line, f"{fault} Did you mean `{meant}`{where}?")
    else:
        report.warn(entry.line, f"{fault} It is ignored, so remove it.")


def _fields(entries: list[tuple[Key, Entry]], report: Report) -> list[Field]:
    fields = []
    for key, entry in entries:
        if key.shape == "affixes" and isinstance(entry.value, Scalar):
            fields.append(Field(key, entry.line, "" if entry.value.is_null else literal(entry.value).strip()))
        elif key.shape == "affixes":
            fields += _fields(report.attempt(_affixes, entry) or [], report)
        elif (value := report.attempt(values.read_value, key, entry.value)) is not None:
            fields.append(Field(key, entry.line, value))
    return fields


def _affixes(entry: Entry) -> list[tuple[Key, Entry]]:
    node, names = entry.value, ("prepend", "append")
    if not isinstance(node, Map):
        raise Mistake(entry.line, "An action's `command` is not a list. For `run`, join commands with `&&`.")
    for part in node.entries:
        if part.key.lower() not in names:
            fix = f"Did you mean `{meant}`?" if (meant := nearest(part.key, names)) else f"Use {listed(names)}."
            raise Mistake(part.line, f"An action's `command` does not take {shown(part.key)}. {fix}")
    return [(ACTION_KEYS[part.key.lower()], part) for part in node.entries]


def _action(node: Node, shared: list[Field], body: str, report: Report) -> Action:
    node, own = values.as_map(node), []
    if isinstance(node, Map):
        entries = {key.name: (key, entry) for key, entry in report.known(node, ACTION_KEYS, _unknown_field)}
        named = entries.pop("type", None)
        own = _fields(list(entries.values()), report)
        if named is None:
            raise Mistake(node.line, "The action has no `type`. Add one, such as `type: inject`.")
        word = values.choice(named[0], named[1].value)
    else:
        word = values.choice(TOP_KEYS["action"], node)
    kind = cast("ActionType", word)
    for field in own:
        if field.key.name == "command":
            _check_command(kind, field)
        elif kind not in field.key.actions:
            report.warn(field.line, _no_effect(field.key))
    # Each value's type is fixed by its key's shape, which the table keeps in step with `Action`.
    given: dict[str, Any] = {
        _attribute(kind, field.key): field.value for field in (*shared, *own) if kind in field.key.actions
    }
    action = Action(kind, **given)
    if not report.has_errors:
        _check_complete(action, body, node.line, report)
    return action


def _check_command(kind: ActionType, field: Field) -> None:
    if kind != "run":
        fix = "If it is a condition, move it to the top level. If it is to be run, use `type: run`."
        raise Mistake(field.line, f"An action's `command` takes `prepend` and `append`. {fix}")
    if fault := command_error(str(field.value)):
        raise Mistake(field.line, fault)


def _attribute(kind: ActionType, key: Key) -> str:
    return "text" if key.name == "message" or (key.name, kind) == ("append", "annotate") else key.name


def _check_complete(action: Action, body: str, line: int, report: Report) -> None:
    if action.type == "modify" and not (action.prepend or action.append):
        report.error(line, "`modify` has nothing to add to the command. Give it `prepend` or `append`.")
    elif action.type == "run" and not action.command:
        fix = "Write `action: {type: run, command: make lint}`: at the top level, `command` is a condition."
        report.error(line, f"`run` has no `command`. {fix}")
    elif not 0 < action.timeout <= LONGEST_SECONDS:
        report.error(line, f"`timeout` cannot be {action.timeout}. Give it 1 to {LONGEST_SECONDS} seconds.")
    elif action.type == "tools" and not (action.enable or action.disable):
        report.error(line, "`tools` names no tool. Give it `enable` or `disable`.")
    elif action.type == "transform" and not action.text:
        report.error(line, "`transform` has no `text`. Give it the text to send in place of the input.")
    elif action.type in ("inject", "annotate") and not (action.text or body or action.details):
        report.warn(line, f"The rule has no text to {action.type}. Write it below the closing `---`.")
