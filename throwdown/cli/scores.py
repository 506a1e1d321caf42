"""Printing evaluations, for `evaluate` and for the end of a training run."""

from collections.abc import Sequence

from throwdown.cli.printing import print_table, safe, say
from throwdown.tournament.evaluation.scorecard import FCC_PASS_MARK, Evaluation, OpponentScore


def print_evaluations(evaluations: Sequence[Evaluation], by_opponent: bool = True) -> None:
    """Each player's scores against its opponents, then one table of all the players."""
    if by_opponent:
        for evaluation in evaluations:
            _print_opponents(evaluation)
    rows = (
        [
            evaluation.player,
            *(
                format(figure) if figure else ""
                for figure in (evaluation.population_return, evaluation.exploitability, evaluation.aggregate)
            ),
            evaluation.worst.name if evaluation.worst else "",
        ]
        for evaluation in evaluations
    )
    print_table(["Player", "Population\nreturn", "Exploitability", "Aggregate", "Worst\nopponent"], rows)
    first = evaluations[0]
    matches = f"{first.matches} matches an opponent; ± is a 95% interval" if first.matches > 1 else "One match each"
    say(f"\n{matches}; seed {first.seed}")


def _print_opponents(evaluation: Evaluation) -> None:
    scores = evaluation.opponents
    rows = (
        [name, f"{score.net:+.1f}", f"{score.match_win_rate:.0%}", f"{score.decisive_win_rate:.1%}", _remarks(score)]
        for name, score in scores.items()
    )
    print_table(["Opponent", "Net", "Matches\nwon", "Decisive\nrounds won", ""], rows, safe(evaluation.player))
    say()
    reasons = {score.forfeit_reason.partition("\n")[0]: None for score in scores.values() if score.forfeit_reason}
    for reason in reasons:
        say(safe(f"Forfeit: {reason}"))
    if evaluation.fcc_pass is not None:
        verdict = "pass" if evaluation.fcc_pass else "fail"
        say(f"freeCodeCamp: {verdict} (the mark is {FCC_PASS_MARK:.0%} of decisive rounds against each of its bots)")
    if reasons or evaluation.fcc_pass is not None:
        say()


def _remarks(score: OpponentScore) -> str:
    their_forfeits = score.forfeits - score.own_forfeits
    remarks = {
        "trained on": score.trained_against,
        "pass" if score.fcc_pass else "fail": score.fcc_pass is not None,
        f"{score.own_forfeits} lost by forfeit": score.own_forfeits,
        f"{their_forfeits} won by forfeit": their_forfeits,
    }
    return ", ".join(remark for remark, applies in remarks.items() if applies)
