"""The limits on sending an agent back, so that no rule can keep it going without end."""

from oncue.engine.effects import Decision, Notice
from oncue.engine.events import Work

MOST_RETURNS = 3


def at_stop(decision: Decision, work: Work) -> tuple[Decision, Work]:
    if not decision.blocks:
        return decision, work
    if work.returns < MOST_RETURNS:
        return decision, work._replace(returns=work.returns + 1)
    names = ", ".join(dict.fromkeys(stop.rule for stop in decision.blocks))
    notice = Notice(f"Gave up after sending the agent back {MOST_RETURNS} times. Still not met: {names}.", "warning")
    return decision._replace(blocks=(), notices=(*decision.notices, notice)), work


def at_reply(decision: Decision, work: Work) -> tuple[Decision, Work]:
    """A rule stops one reply for each prompt."""
    fresh = tuple(stop for stop in decision.blocks if stop.rule not in work.interrupted)
    again = ", ".join(stop.rule for stop in decision.blocks if stop not in fresh)
    notices = (Notice(f"The reply matches {again} again, and was let through.", "warning"),) if again else ()
    work = work._replace(interrupted=(*work.interrupted, *(stop.rule for stop in fresh)))
    return decision._replace(blocks=fresh, notices=(*decision.notices, *notices)), work


LIMITS = {"before_stop": at_stop, "reply": at_reply}
