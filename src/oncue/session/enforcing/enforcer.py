"""Keeps a session's ledger in step with its events, and applies the limits of stop gates and reply rules."""

from collections.abc import Sequence

from oncue.engine.effects import Decision, Stop
from oncue.engine.events import Event, Work
from oncue.engine.gates import LIMITS
from oncue.engine.ruleset import RuleSet
from oncue.engine.work import before_call, prompted
from oncue.matching.conditions import Finds, leaves
from oncue.session.enforcing.changes import noting_folders, with_result, without_ignored
from oncue.session.enforcing.ledger import Ledger
from oncue.session.enforcing.scripts import touching
from oncue.session.judge import Scene
from oncue.session.ports import Person


def follow(ledger: Ledger, scene: Scene, decision: Decision, rulesets: Sequence[RuleSet], person: Person) -> None:
    event, call, _ = scene
    if event.name == "tool_call":
        # Whatever the rules are now, since a check may load later.
        ledger.start()
    # A bot may yet come to a project that has such rules.
    if not event.bot and not any(ruleset.follows_work for ruleset in rulesets):
        return
    if event.name == "before_agent_start" and not event.by_agent:
        ledger.revise(lambda work: prompted(work, event), person)
    elif event.name == "tool_call" and not decision.blocks and not decision.held_by:
        ledger.revise(lambda work: before_call(noting_folders(touching(work, call), call), call, rulesets), person)
    elif event.name == "tool_result":
        counted = without_ignored(call, rulesets)
        ledger.revise(lambda work: with_result(work, event, counted, rulesets), person)


def within_limits(ledger: Ledger, event: Event, decision: Decision, person: Person) -> Decision:
    if event.name not in LIMITS or not decision.blocks:
        return decision
    limit = LIMITS[event.name]
    limited, _ = limit(decision, before := ledger.read(person))
    ledger.revise(lambda work: limit(decision, work)[1], person)
    for notice in limited.notices[len(decision.notices) :]:
        person.notify(*notice)
    return limited._replace(blocks=tuple(_explained(stop, decision, before) for stop in limited.blocks))


def _explained(stop: Stop, decision: Decision, work: Work) -> Stop:
    """An agent that has just run the command would otherwise take the refusal for a mistake."""
    conditions = (match.rule.condition for match in decision.matches if match.rule.name == stop.rule)
    finds = (leaf for condition in conditions for leaf, _ in leaves(condition) if isinstance(leaf, Finds))
    failed = {pattern.text for leaf in finds if leaf.key == "ran" for pattern in leaf.patterns} & {*work.failed}
    why = "does not count, because the call that held it failed. It must pass, in a call where nothing else fails."
    notes = (f"The last run of `{text}` {why}" for text in sorted(failed))
    return stop._replace(message="\n".join([stop.message, *notes]).strip())
