"""Plays the tasks of convert_tasks.toml through the real engine."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from oncue.authoring.convert.plan import Plan
from oncue.engine.events import State
from oncue.preview.foresight import event_from
from oncue.session.judge import judge, observe
from oncue.session.ports import FreshConversation
from oncue.workspace.workspace import Workspace


class Score(NamedTuple):
    tasks: int
    needed: int
    always_on: int
    in_time: int
    sent: int
    useful: int  # rules sent that hold a needed line
    holds: int
    share: float  # of the original's tokens that the context holds at the end
    missed: tuple[str, ...]

    @staticmethod
    def total(scores: Iterable["Score"]) -> "Score":
        *counts, missed = zip(*scores, strict=True)
        return Score(*map(sum, counts), sum(missed, ()))

    def __str__(self) -> str:
        return (
            f"{self.tasks} tasks, {self.in_time} of {self.needed} sections in time ({self.in_time / self.needed:.1%}; "
            f"{self.always_on} always on), precision {self.useful / self.sent:.1%} ({self.useful} of {self.sent}), "
            f"{self.share / self.tasks:.0%} of the file in context at the end, "
            f"{self.holds / self.tasks:.1f} holds a task"
        )


class Remembering(FreshConversation):
    """The model takes a turn between any two events, and so has read all that was sent."""

    def __init__(self) -> None:
        self._state = State()

    def state(self) -> State:
        return self._state

    def advance(self, state: State, sent: object) -> None:
        self._state = state._replace(read=frozenset(state.ages))


def load_tasks(held_out: bool) -> dict[str, list[list[str]]]:
    tables = tomllib.loads(Path(__file__).with_name("convert_tasks.toml").read_text("utf-8"))
    return {name: table["tasks"] for name, table in tables.items() if table.get("held_out", False) == held_out}


def files_of(tasks: list[list[str]]) -> tuple[str, ...]:
    """The files that the tasks read, which must therefore exist. They stand in for the repository."""
    return tuple(step.split()[1] for task in tasks for step in task[1:] if step.startswith("read "))


def score(workspace: Workspace, plan: Plan, task: list[str]) -> Score:
    lines = plan.before.split("\n")
    rules = {rule.name: rule for rule in plan.rules}
    conversation = Remembering()
    sent: set[str] = set()

    def play(fields: dict[str, object]) -> tuple[set[str], bool]:
        scene = observe(workspace, event_from(fields, workspace.cwd), conversation)
        decision = judge(workspace, scene, conversation)
        conversation.advance(decision.state, decision.deliver)
        return {rule.name for rule in decision.deliver} & rules.keys(), bool(decision.held_by)

    sent |= play({"event": "before_agent_start", "text": task[0]})[0]
    arrived: dict[str, bool] = {}
    holders: dict[str, set[str]] = {}
    holds = 0
    for step in task[1:]:
        action, _, sections = step.partition(" <= ")
        delivered, held = (set(), False) if action == "answer" else play(_call(action))
        holds += held
        for section in sections.split():
            wanted = _section(section, lines)
            holders[section] = {name for name, rule in rules.items() if rule.lines & wanted}
            # A section counts once, at the first step that needs it, and only if all of it is there.
            arrived.setdefault(section, holders[section] <= (sent | delivered if held else sent))
        sent |= delivered
    before, after = plan.tokens
    return Score(
        tasks=1,
        needed=len(arrived),
        always_on=sum(not names for names in holders.values()),
        in_time=sum(arrived.values()),
        sent=len(sent),
        useful=len(sent & set().union(*holders.values())),
        holds=holds,
        share=(after + sum(rules[name].tokens for name in sent)) / before,
        missed=tuple(f"{task[0]}: {section} {sorted(holders[section])}" for section in arrived if not arrived[section]),
    )


def _call(action: str) -> dict[str, object]:
    verb, _, subject = action.partition(" ")
    tool, arguments = ("bash", {"command": subject}) if verb == "$" else (verb, {"path": subject})
    return {"event": "tool_call", "tool": tool, "input": arguments}


def _section(label: str, lines: list[str]) -> set[int]:
    """The lines of text that a label names, from 0. Found without the converter's own parser."""
    first, _, last = label.partition("-")
    if last:
        return {number for number in range(int(first) - 1, int(last)) if lines[number].strip()}
    numbers, fenced, level = set(), False, len(lines[int(first) - 1].split()[0])
    for number in range(int(first), len(lines)):
        fenced ^= lines[number].lstrip().startswith("```")
        if not fenced and (heading := re.match("(#+) ", lines[number])):
            # A heading with no text of its own stands for its first subsection.
            if numbers or len(heading[1]) <= level:
                break
        elif lines[number].strip():
            numbers.add(number)
    return numbers
