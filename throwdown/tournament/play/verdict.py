"""Why a match ended as it did. The pages say the same, in board/static/verdict.js."""

from collections.abc import Sequence

from throwdown.game.rules import Rules
from throwdown.tournament.results.match_result import MatchResult


def reason(rules: Rules, result: MatchResult) -> str:
    """One sentence, or nothing where the higher score simply won."""
    forfeits = sum(fault is not None for fault in result.faults)
    if forfeits == 2:
        return "When both forfeit, both lose."
    if forfeits and not rules.is_zero_sum:
        return "After a forfeit, the other side gets what it was likely to earn."
    if forfeits:
        left = (
            "rounds that were to be expected"
            if rules.ends_by_chance
            else f"{_rounds(rules.rounds - result.rounds)} left"
        )
        award = f"target of {rules.target}" if rules.target else left
        return f"A forfeit awards the other side the {award}."
    lead, reached = abs(result.score[0] - result.score[1]), max(result.score) >= rules.target
    short = f"Neither reached {rules.target} in {_rounds(result.rounds)}"
    if not reached and rules.timeout == "draw":
        return f"{short}."
    if lead == 0:
        return "The scores are level."
    if rules.margin:
        return f"A win takes a lead of {rules.margin}, and the lead was {lead:.10g}."
    if not reached:
        return f"{short}, so the higher score wins."
    return f"It was a race to {rules.target}." if rules.target else ""


def gains(names: Sequence[str], scores: Sequence[float], rounds: int) -> str:
    """What each player got, for a game in which that matters more than who got more.

    `rounds` is 0 where a mean would mislead, as after a forfeit.
    """
    parts = [
        f"{name} {'lost' if score < 0 else 'gained'} {abs(score):.10g}"
        + (f" ({abs(score) / rounds:.2f} a round)" if rounds else "")
        for name, score in zip(names, scores, strict=True)
    ]
    return f"{parts[0]}, and {parts[1]}."


def _rounds(count: int) -> str:
    return f"{count} round{'s' * (count != 1)}"
