"""Printing evaluations, for `evaluate` and for the end of a training run."""

from collections import defaultdict
from collections.abc import Sequence

from throwdown.cli.printing import print_table, safe, say
from throwdown.tournament.results.evaluations import FCC_PASS_MARK, Evaluation, Evaluations, OpponentScore
from throwdown.tournament.results.match_result import describe_rulings
from throwdown.tournament.results.seed_folders import by_folder, merged
from throwdown.tournament.results.tables import decimals, leaderboard

ROSHAMBO_BOTS = 43
GREENBERG = "288.2", "3.7", "284.5"
"""The best RoShamBo bot's population return, exploitability and aggregate, from Lanctot et al. (arXiv 2303.03196)."""


def print_evaluations(listed: Sequence[Evaluation], by_opponent: bool = True) -> None:
    """Each player's scores against its opponents, then one table of all the players, in the order listed."""
    evaluations, first = Evaluations(listed), listed[0]
    if by_opponent:
        for evaluation in evaluations:
            _print_opponents(evaluation)
    records = merged([evaluation.figures() for evaluation in evaluations])
    has_guards = first.rules.is_zero_sum
    guards = [guard_remark(each["max_loss"], has_guards and each["trained_rules"] is not None) for each in records]
    shared_guard = guards[0] if len(set(guards)) == 1 else ""
    headings, cells = leaderboard(records, first.rules, ranking="")
    rows: list[Sequence[object]] = [
        [*row, "" if shared_guard else guard] for row, guard in zip(cells, guards, strict=True)
    ]
    if is_roshambo_benchmark(first) and first.worst:
        rows.append(["Greenberg", *GREENBERG, "(as published)", ""][: len(headings) + 1])
    print_table([*headings, ""], rows)
    matches = f"{first.matches} matches an opponent; ± is a 95% interval" if first.matches > 1 else "one match each"
    unit = "figures are a round; " * (first.rules.per == "round")
    say(f"\nRules {first.rules.spec}; {unit}{matches}; seed {first.seed}")
    returns = {each.player: f"{each.population_return.value:z.{decimals(first.rules, 1)}f}" for each in evaluations}
    for folder, runs in by_folder(returns).items():
        if len(runs) > 1:
            say(safe(f"The ± of {folder} is over its runs, which return {', '.join(returns[run] for run in runs)}."))
    if shared_guard:
        say(f"{'It' if len(evaluations) == 1 else 'All'} played {shared_guard}.")
    print_caveats(evaluations)


def print_caveats(evaluations: Sequence[Evaluation]) -> None:
    """Whatever makes these figures less comparable than they look."""
    elsewhere: dict[str, list[str]] = defaultdict(list)
    for evaluation in evaluations:
        if evaluation.trained_rules and evaluation.trained_under_other_rules:
            elsewhere[evaluation.trained_rules.spec].append(evaluation.player)
    for spec, players in elsewhere.items():
        others = f" and {len(players) - 1} more" if len(players) > 1 else ""
        say(safe(f"Note: {players[0]}{others} trained under other rules: {spec}"))
    for evaluation in evaluations:
        scores = evaluation.opponents.values()
        invalid, water = sum(each.invalid_moves for each in scores), sum(each.sticks_as_water for each in scores)
        for ruling in describe_rulings(evaluation.player, invalid, water):
            say(safe(f"Note: {ruling}"))
        own = sum(each.own_forfeits for each in scores)
        if forfeits := sum(each.forfeits for each in scores):
            reason = next(each.forfeit_reason for each in scores if each.forfeit_reason).partition("\n")[0]
            counts = f"{own:,} of its matches, and its opponents {forfeits - own:,}"
            say(safe(f"Note: {evaluation.player} forfeited {counts}: {reason}"))
    if len({evaluation.max_loss is None for evaluation in evaluations}) > 1:
        say("Note: only some are guarded, which limits their losses; add :max_loss=off to an agent to play it without")


def guard_remark(max_loss: float | None, is_agent: bool = False) -> str:
    return f"guarded (max_loss {max_loss:g})" if max_loss is not None else "unguarded" if is_agent else ""


def is_roshambo_benchmark(evaluation: Evaluation) -> bool:
    """Whether the figures can stand beside the published ones."""
    bots = [name for name, score in evaluation.opponents.items() if name.startswith("roshambo:") and score.weight == 1]
    all_bots = len(bots) == len(evaluation.opponents) == ROSHAMBO_BOTS and not any(" " in name for name in bots)
    return all_bots and evaluation.rules.spec == "classic"


def _print_opponents(evaluation: Evaluation) -> None:
    scores, spec = evaluation.opponents, f".{decimals(evaluation.rules, 1)}f"
    rows = (
        [
            name,
            *([format(score.score, spec)] if score.score else []),
            format(score.net, f"+{spec}"),
            f"{score.match_win_rate:.0%}",
            f"{score.decisive_win_rate:.1%}",
            _remarks(score),
        ]
        for name, score in scores.items()
    )
    headings = ["Opponent", *["Score"] * evaluation.rules.pays_both, "Net", "Matches\nwon", "Decisive\nrounds won", ""]
    print_table(headings, rows, safe(evaluation.player))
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
        guard_remark(score.max_loss): score.max_loss is not None,
        "pass" if score.fcc_pass else "fail": score.fcc_pass is not None,
        f"{score.own_forfeits} lost by forfeit": score.own_forfeits,
        f"{their_forfeits} won by forfeit": their_forfeits,
    }
    return ", ".join(remark for remark, applies in remarks.items() if applies)
