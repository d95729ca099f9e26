"""Every piece of instruction that can reach the model from here, for `oncue context` and the inspector."""

from collections.abc import Iterator, Sequence
from typing import Literal

from oncue.engine import delivery
from oncue.engine.events import State
from oncue.instructions.includes import Expansion, Skip
from oncue.instructions.items import ContextFile, Item
from oncue.matching.paths import is_within
from oncue.rules.formats.modes import is_always
from oncue.rules.model import Rule
from oncue.session.ports import Conversation
from oncue.ui.conditions import spelled
from oncue.workspace.adopted import indexes, path_of
from oncue.workspace.nested import NestedFile
from oncue.workspace.standing import Entry
from oncue.workspace.survey import reach_everything
from oncue.workspace.workspace import Snapshot, Workspace


def inventory(
    workspace: Workspace, loaded: Sequence[ContextFile], model: str, conversation: Conversation | None
) -> list[Item]:
    return _items(workspace, reach_everything(workspace).current(), loaded, model, conversation)


def inclusions(
    workspace: Workspace, loaded: Sequence[ContextFile], model: str, conversation: Conversation | None
) -> tuple[list[Item], list[Skip]]:
    """What the @ references bring in, and those that are skipped."""
    snapshot = reach_everything(workspace).current()
    files = [item for item in _items(workspace, snapshot, loaded, model, conversation) if item.kind == "include"]
    expansions = [*(entry.expansion for entry in snapshot.entries), *(file.expansion for file in snapshot.nested)]
    in_bodies = (skip for expansion in expansions for skip in expansion.skips)
    return files, [*workspace.assembler.assemble(loaded, model).skips, *in_bodies]


def _items(
    workspace: Workspace,
    snapshot: Snapshot,
    loaded: Sequence[ContextFile],
    model: str,
    conversation: Conversation | None,
) -> list[Item]:
    state = conversation.state() if conversation else State()
    heads = [(_nested_item(file, state), file.expansion) for file in snapshot.nested]
    heads += [(_rule_item(entry, workspace, state), entry.expansion) for entry in snapshot.entries]
    heads += [(_index_item(rule, snapshot, state), Expansion()) for rule in indexes(snapshot.entries, workspace.cwd)]
    families = (item for head, expansion in heads for item in (head, *_included(head, expansion, workspace, state)))
    return [*workspace.assembler.assemble(loaded, model).items, *families]


def _nested_item(file: NestedFile, state: State) -> Item:
    rule = file.rule
    sent = _is_sent(rule, state)
    why = "sent when the agent touched its folder" if sent else "waits until the agent touches its folder"
    item = Item(rule.file, file.real_path, "nested", "Current project", rule.body, why)
    return item._replace(excluded=file.excluded, in_context=sent)


def _index_item(index: Rule, snapshot: Snapshot, state: State) -> Item:
    why = "lists the adopted rules that the model picks by description"
    item = Item(path_of(index), path_of(index), "rule", "Current project", index.body, why, standing=is_always(index))
    is_on = index in snapshot.ruleset.rules
    return item._replace(excluded=not is_on, in_context=_is_sent(index, state) or (is_on and item.standing))


def _rule_item(entry: Entry, workspace: Workspace, state: State) -> Item:
    _, real_path, scope, _ = entry.file.found
    group: Literal["User", "Inherited", "Current project"] = "Current project"
    if scope.is_users or not is_within(scope.root, workspace.cwd):
        group = "User" if scope.is_users else "Inherited"
    rule = entry.in_force or entry.reading.rule
    is_guard = rule.is_guard if rule else entry.reading.broken_guard
    item = Item(entry.path, real_path, "rule", group, "", "", excluded=entry.status == "excluded", is_guard=is_guard)
    if rule is None:
        return item._replace(why=f"has an error: {entry.reading.problems[0].message}")
    standing = rule.name in state.system
    sent = standing or _is_sent(rule, state)
    kind = "guard" if is_guard else ", ".join(action.type for action in rule.actions)
    why = f"{kind}; {'sent on' if sent else 'waits for'} {spelled(rule.condition)}"
    if not entry.in_force and not item.excluded:
        why = f"{kind}; not in force: {entry.status}"
    text = delivery.body_of(rule) or next((action.text for action in rule.actions if action.text), "")
    return item._replace(text=text, why=why, standing=standing, in_context=sent)


def _included(head: Item, expansion: Expansion, workspace: Workspace, state: State) -> Iterator[Item]:
    for file in expansion.files:
        sent = (head.standing and file.sent) or delivery.escaped(file.text.strip()) in state.ages
        yield file.item(head, sent, workspace.cwd, workspace.places.home)


def _is_sent(rule: Rule, state: State) -> bool:
    return delivery.body_of(rule) in state.ages
