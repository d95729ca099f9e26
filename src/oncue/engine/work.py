"""What the agent has done, as stop gates need to know it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from oncue.engine.events import Call, Event, File, Work
from oncue.engine.finders import targets_of
from oncue.engine.ruleset import RuleSet
from oncue.matching.conditions import Finds, leaves


def prompted(work: Work, event: Event) -> Work:
    """A steering or follow-up message joins a run whose work is yet to be gated. Only Pi tells them apart."""
    if event.host == "pi" and not event.opens_run:
        return work._replace(returns=0, interrupted=[])
    return Work(touched=work.touched, approved=work.approved)


def before_call(work: Work, call: Call, rulesets: Iterable[RuleSet]) -> Work:
    begun = {text: work.step for ruleset in rulesets for text, _ in _commands(call, ruleset)}
    return work._replace(begun={**work.begun, **begun})


def after_result(work: Work, event: Event, call: Call, rulesets: Sequence[RuleSet]) -> Work:
    """Each command of a shell text is a step, so `make test && sed -i ...` leaves a change that is not tested."""
    first, last = work.step + 1, work.step + max(len(call.commands), 1)
    steps = [
        (last if file.command is None else first + file.command, path)
        for file in _changes(event, call)
        for path in (file.path, *(held for ruleset in rulesets if file.tree for held in _stand_ins(file.path, ruleset)))
    ]
    changed = {path: step for step, path in sorted(steps)}
    found = {text: first + number for ruleset in rulesets for text, number in _commands(call, ruleset)}
    if not changed and not found:
        return work
    # What a parallel call changed while the command ran was not tested by it.
    began = min((work.begun.get(text, work.step) for text in found), default=work.step)
    meanwhile = {path: last + 1 for path, step in work.changed.items() if step > began}
    return work._replace(
        step=last + bool(meanwhile),
        changed={**work.changed, **changed, **meanwhile},
        ran={text: step for text, step in {**work.ran, **found}.items() if not (event.failed and text in found)},
        failed=sorted({*work.failed, *found} if event.failed else {*work.failed} - {*found}),
        begun={text: step for text, step in work.begun.items() if text not in found},
    )


def as_call(work: Work) -> Call:
    return Call(files=tuple(File(path, "write") for path in work.changed))


def _changes(event: Event, call: Call) -> Iterator[File]:
    """A file tool that fails has changed nothing. A shell text may have got half way."""
    for file in call.files if event.command or not event.failed else ():
        if file.access == "write" and (file.command is None or call.commands[file.command].program != "mkdir"):
            yield file


def _stand_ins(tree: str, ruleset: RuleSet) -> Iterator[str]:
    """What a tree held is not known, so `src/a/*.py` stands for the part of `src/**/*.py` that could lie in it."""
    index = ruleset.on("before_stop")
    finders = index.finders
    # A guess may bring a gate into play, but never satisfy a `not: {changed: ...}` or an exception.
    sought = {
        target
        for rule in index.rules
        for leaf, wanted in leaves(rule.condition)
        if wanted and isinstance(leaf, Finds) and leaf.key == "changed"
        for target in targets_of(leaf, rule.root)
        if not target[1].text.startswith("!")
    }
    for glob, targets in finders.anchored.items() if sought else ():
        if sought.isdisjoint(targets) or glob in finders.globs.find(tree):
            continue
        for alternative in glob.split("\0"):
            names = re.sub(r"\\(.)", r"\1", alternative).split("/")
            endings = (f"{tree}/{'/'.join(names[start:])}" for start in reversed(range(1, len(names))))
            if path := next((path for path in endings if glob in finders.globs.find(path)), None):
                yield path


def _commands(call: Call, ruleset: RuleSet) -> Iterator[tuple[str, int]]:
    """Each `ran` value that a command matches. A wrapper ends with the last command inside it."""
    finders = ruleset.on("before_stop").finders
    if "ran" not in finders.targets:
        return
    commands = call.commands
    for number, command in enumerate(commands):
        if texts := finders.runs.find(command):
            end = number
            while end + 1 < len(commands) and command.text.endswith(f" {commands[end + 1].text}"):
                end += 1
            yield from ((text, end) for text in texts)
