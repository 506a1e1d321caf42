"""`throwdown play`."""

import contextlib
import re
from collections.abc import Iterator
from typing import Annotated

from typer import Argument

from throwdown.cli import options
from throwdown.cli.printing import note, safe, say
from throwdown.cli.typed import QUIT_WORDS, read_line
from throwdown.game.moves import MOVES, Move
from throwdown.game.rules import parse_rules
from throwdown.roster import resolve_one
from throwdown.support.errors import InputError
from throwdown.support.seeds import seed_or_random
from throwdown.web.live_match import LiveMatch

MOVE_WORDS = {move.name.lower(): move for move in MOVES} | {"water": Move.WATERBOMB}
MOVE_LETTERS = {move.letter.lower(): move for move in MOVES}
OUTCOMES = ("you lose", "a draw", "you win")


def command(
    opponent: Annotated[str, Argument(metavar="OPPONENT", help=options.PLAYER_HELP)],
    rules: options.RulesSpec = "classic",
    rounds: options.Rounds = None,
    seed: options.Seed = None,
) -> None:
    """Play against a bot or an agent yourself. Type or pipe in moves, as letters (r, or rrps) or words."""
    chosen_rules = parse_rules(rules).with_rounds(rounds)
    entrant = resolve_one(opponent, chosen_rules)
    with (
        contextlib.closing(entrant),
        contextlib.closing(LiveMatch(None, entrant, chosen_rules, seed_or_random(seed))) as match,
    ):
        goal = f"first to {chosen_rules.target}" if chosen_rules.target else f"rounds: {chosen_rules.rounds}"
        note(f"You against {safe(entrant.name)} ({goal}). {_keys(match)}")
        try:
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
    while (line := read_line(f"Round {match.state.played + 1}> ")) is not None:
        for word in re.findall(r"[^\s,;]+", line):
            if word in QUIT_WORDS:
                return
            if word in MOVE_WORDS:
                yield MOVE_WORDS[word]
            elif set(word) <= set(MOVE_LETTERS):
                yield from (MOVE_LETTERS[letter] for letter in word)
            else:
                note(f'"{word[:40]}" is not a move. {_keys(match)}')


def _keys(match: LiveMatch) -> str:
    keys = ", ".join(f"{move.letter.lower()} {move.name.lower()}" for move in MOVES[: match.rules.moves])
    return f"Type {keys}, or q to stop; then Enter."


def _describe_round(match: LiveMatch, yours: Move, theirs: Move) -> str:
    state = match.state
    parts = [
        f"{state.played}. {yours.name.lower()} v {theirs.name.lower()}: {OUTCOMES[state.last_outcome + 1]}.",
        f"Score {_score(match)}.",
    ]
    if match.rules.pot:
        parts.append(f"Pot {state.pot}.")
    if match.rules.sticks:
        parts.append(f"Sticks {state.my_sticks} to {state.their_sticks}.")
    if forecast := match.forecasts[1]:
        chance = max(forecast.expected)
        parts.append(f"It expected {MOVES[forecast.expected.index(chance)].name.lower()} ({chance:.0%}).")
    return " ".join(parts)


def _sum_up(match: LiveMatch) -> None:
    if fault := match.faults[1]:
        say(f"{safe(match.names[1])} forfeits: {fault}")
    ending = safe(match.verdict) or "Stopped."
    say(f"{ending} Score {_score(match)}; rounds played: {match.state.played}; seed {match.seed}.")


def _score(match: LiveMatch) -> str:
    return f"{match.state.my_score:.10g} to {match.state.their_score:.10g}"
