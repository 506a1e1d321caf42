"""`throwdown play`."""

import contextlib
import re
from collections.abc import Iterator
from typing import Annotated

from typer import Argument

from throwdown.cli import options
from throwdown.cli.printing import note, safe, say
from throwdown.cli.typed import QUIT_WORDS, read_line
from throwdown.game.moves import Move
from throwdown.game.payoffs import DYNAMITE
from throwdown.roster import resolve_one
from throwdown.roster.lineup import match_rules
from throwdown.support.errors import InputError
from throwdown.support.seeds import seed_or_random
from throwdown.tournament.play.interactive import LiveMatch
from throwdown.tournament.play.verdict import gains, reason

OUTCOMES = ("you lose", "a draw", "you win")
RULINGS = {
    "overspent": "{} (no dynamite left)",
    "noise": "{} (changed by noise)",
    "invalid": "an invalid move",
    None: "{}",
}


def command(
    opponent: Annotated[str, Argument(metavar="OPPONENT", help=options.PLAYER_HELP)],
    rules: options.TrainedRules = None,
    rounds: options.Rounds = None,
    seed: options.Seed = None,
    python: options.Python = None,
) -> None:
    """Play against a bot or an agent yourself. Type or pipe in moves, as letters (r, or rrps) or words."""
    chosen_rules = match_rules(None, opponent, rules).with_rounds(rounds)
    entrant = resolve_one(opponent, chosen_rules.mirrored, options.Isolation(python=python).load_options())
    with (
        contextlib.closing(entrant),
        contextlib.closing(LiveMatch(None, entrant, chosen_rules, seed_or_random(seed))) as match,
    ):
        goal = f"first to {chosen_rules.target}" if chosen_rules.target else f"rounds: {chosen_rules.rounds}"
        if chosen_rules.ends_by_chance and chosen_rules.min_rounds:
            goal += f" at most, and {chosen_rules.min_rounds} at least"
        elif chosen_rules.ends_by_chance:
            goal += f", and a {100 * chosen_rules.end_chance:g}% chance of ending after each round"
        note(f"You against {safe(entrant.name)} ({goal}). {_keys(match)}")
        try:
            match.start()
            _play(match)
        finally:
            _sum_up(match)


def _play(match: LiveMatch) -> None:
    for move in _typed_moves(match):
        try:
            moves = match.play_round(move)
        except InputError as refusal:
            note(f"Not played: {refusal}.")
            continue
        if moves:
            say(_describe_round(match, *moves))
        if match.state.over:
            return


def _typed_moves(match: LiveMatch) -> Iterator[Move]:
    """Until the person quits or the input ends."""
    # Under classic rules, dynamite is understood and then refused.
    game = DYNAMITE if match.rules.game.has_classic_moves else match.rules.game
    by_letter = dict(zip(game.letters.lower(), game.moves, strict=True))
    by_name = dict(zip(game.names, game.moves, strict=True)) | ({"water": Move.WATERBOMB} if game.has_dynamite else {})
    # A name may have spaces in it, so the longest that fits is taken first.
    names = "|".join(map(re.escape, sorted(by_name, key=len, reverse=True)))
    while (line := read_line(f"Round {match.state.played + 1}> ")) is not None:
        for word in re.findall(rf"(?:{names})(?![^\s,;])|[^\s,;]+", line):
            if word in by_name:
                yield by_name[word]
            elif word in QUIT_WORDS:
                return
            elif set(word) <= set(by_letter):
                yield from (by_letter[letter] for letter in word)
            else:
                note(f'"{word[:40]}" is not a move. {_keys(match)}')


def _keys(match: LiveMatch) -> str:
    game = match.rules.game
    keys = ", ".join(f"{letter} {name}" for letter, name in zip(game.letters.lower(), game.names, strict=True))
    stop = next((word for word in QUIT_WORDS if word not in game.names), "Ctrl-D")
    return f"Type {keys}, or {stop} to stop; then Enter."


def _describe_round(match: LiveMatch, yours: Move, theirs: Move) -> str:
    state = match.state
    game = match.rules.game
    names = game.names[yours], game.mirrored.names[theirs]
    thrown = (RULINGS[ruling].format(name) for name, ruling in zip(names, match.rulings, strict=True))
    outcome = OUTCOMES[state.last_outcome + 1]
    if not match.rules.is_zero_sum:
        outcome = f"{game.payoffs[yours][theirs]:.10g} for you, {game.mirrored.payoffs[theirs][yours]:.10g} for it"
    parts = [f"{state.played}. {' v '.join(thrown)}: {outcome}.", f"Score {_score(match)}."]
    if match.rules.pot:
        parts.append(f"Pot {state.pot}.")
    if match.rules.sticks:
        parts.append(f"Sticks {state.my_sticks} to {state.their_sticks}.")
    if forecast := match.forecasts[1]:
        chance = max(forecast.expected)
        parts.append(f"It expected {match.rules.game.names[forecast.expected.index(chance)]} ({chance:.0%}).")
    return " ".join(parts)


def _sum_up(match: LiveMatch) -> None:
    if fault := match.faults[1]:
        say(f"{safe(match.names[1])} forfeits: {fault}")
    state, tally = match.state, f"rounds played: {match.state.played}; seed {match.seed}."
    if not match.rules.is_zero_sum:
        gained = gains(["You", safe(match.names[1])], [state.my_score, state.their_score], 0 if fault else state.played)
        say(f"{gained} {'The match is over' if state.over else 'Stopped'}; {tally}")
        return
    is_level = match.state.my_score == match.state.their_score
    if match.result and not is_level and (why := reason(match.rules, match.result)):
        say(why)
    ending = safe(match.verdict) or "Stopped."
    say(f"{ending} Score {_score(match)}; {tally}")


def _score(match: LiveMatch) -> str:
    return f"{match.state.my_score:.10g} to {match.state.their_score:.10g}"
