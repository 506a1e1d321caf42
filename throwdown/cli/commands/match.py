"""`throwdown match`."""

from typing import Annotated

import typer

from throwdown.cli import options
from throwdown.cli.printing import note, print_json, safe, say
from throwdown.game.rules import Rules
from throwdown.roster.lineup import match_rules
from throwdown.tournament import MatchResult, play_match
from throwdown.tournament.play.verdict import gains, reason
from throwdown.tournament.results.match_result import describe_rulings


@options.with_groups
def command(
    first: Annotated[str, typer.Argument(metavar="A", help=options.PLAYER_HELP)],
    second: Annotated[str, typer.Argument(metavar="B", help="Its opponent.")],
    rules: options.TrainedRules = None,
    rounds: options.Rounds = None,
    seed: options.Seed = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every round.")] = False,
    as_json: options.Json = False,
    *,
    isolation: options.Isolation,
) -> None:
    """Play one match."""
    in_force = match_rules(first, second, rules).with_rounds(rounds)
    loading = isolation.load_options()
    result = play_match(first, second, in_force, seed, loading)
    if verbose:
        (note if as_json else say)(_rounds(result, in_force))
    if as_json:
        print_json(result.to_json() | ({} if in_force.is_zero_sum else {"move_counts": _move_counts(result, in_force)}))
    else:
        say(_summary(result, in_force))


def _rounds(result: MatchResult, rules: Rules) -> str:
    first, second = map(safe, result.players)
    width = max(len(first), len(second), len("invalid"), *map(len, rules.move_names))
    lines = [f"{'round':>7}  {first:{width}}     {second:{width}}  score"]
    invalid = [set(rounds) for rounds in result.invalid_rounds]
    for index, state in enumerate(result.replay(rules)):
        mine = "invalid" if index in invalid[0] else rules.game.names[state.my_last]
        theirs = "invalid" if index in invalid[1] else rules.game.mirrored.names[state.their_last]
        sign = "<=>"[state.last_outcome + 1]
        score = f"{state.my_score:.10g} to {state.their_score:.10g}" + (f", pot {state.pot}" if state.pot > 1 else "")
        lines.append(f"{state.played:7}  {mine:{width}}  {sign}  {theirs:{width}}  {score}")
    return "\n".join([*lines, ""])


def _summary(result: MatchResult, rules: Rules) -> str:
    names = [safe(name) for name in result.players]
    forfeits = [
        f"{name} forfeits in round {result.rounds + 1}: {fault}"
        for name, fault in zip(names, result.faults, strict=True)
        if fault is not None
    ]
    why, lines = reason(rules, result), list(forfeits)
    if why and result.winner is not None and (forfeits or rules.is_zero_sum):
        lines.append(why)
    for counted in zip(names, result.invalid_moves, result.sticks_as_water, strict=True):
        lines += describe_rulings(*counted)
    if rules.is_zero_sum:
        verdict = _who_won(result, names, why)
        lines.append(f"{names[0]} {result.score[0]:.10g}, {names[1]} {result.score[1]:.10g}: {verdict}")
        tally = f"Rounds won: {result.wins[0]} to {result.wins[1]}, with {result.draws} drawn"
    else:
        lines.append(gains(names, result.score, 0 if forfeits else result.rounds))
        for name, counts in zip(names, _move_counts(result, rules), strict=True) if result.rounds else ():
            title = f"Moves of {name}{', after noise' if rules.noise else ''}: "
            lines.append(title + ", ".join(f"{move} {count:,}" for move, count in counts.items()))
        tally = f"Rounds played: {result.rounds:,}"
    return "\n".join([*lines, f"{tally}; seed {result.seed}"])


def _move_counts(result: MatchResult, rules: Rules) -> list[dict[str, int]]:
    sides = zip(result.moves, (rules.game, rules.game.mirrored), strict=True)
    return [{move: moves.count(number) for number, move in enumerate(game.names)} for moves, game in sides]


def _who_won(result: MatchResult, names: list[str], why: str) -> str:
    if result.winner is not None:
        return f"{names[result.winner]} wins"
    if result.faults[0] is not None:
        return "both lose"
    return "a draw" if result.score[0] == result.score[1] else f"a draw, since {why.lower().rstrip('.')}"
