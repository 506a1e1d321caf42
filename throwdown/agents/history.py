"""Asking an agent what it would do after a given history."""

import numbers
import reprlib
from collections.abc import Iterable
from dataclasses import dataclass

from throwdown.compiled.records import Doubles
from throwdown.game.payoffs import Game
from throwdown.game.referee import DYNAMITE, settle
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError

MovesLike = str | Iterable[str | int]
"""Letters, `"RPS"`; names, `"rock, paper"`; or a list of letters, names or moves."""


@dataclass(frozen=True, eq=False)
class NextRound:
    """What an agent plays and expects in the next round: a chance for each of `moves`."""

    moves: tuple[str, ...]
    mix: Doubles
    """The chance that it throws each move."""
    forecast: Doubles
    """The chance that it gives the opponent of throwing each of `their_moves`."""
    their_moves: tuple[str, ...]

    def __repr__(self) -> str:
        width = max(map(len, self.moves))
        if self.their_moves != self.moves:
            sides = ("mix", self.moves, self.mix), ("forecast", self.their_moves, self.forecast)
            return "\n".join(f"{title}: " + ", ".join(map("{} {:.3f}".format, *both)) for title, *both in sides)
        rows = zip(self.moves, self.mix, self.forecast, strict=True)
        lines = [f"{move:{width}}  {mix:5.3f}  {forecast:8.3f}" for move, mix, forecast in rows]
        return "\n".join([f"{'':{width}}    mix  forecast", *lines])


def checked_rounds(mine: MovesLike, theirs: MovesLike, rules: Rules) -> list[tuple[int, int]]:
    """Both sides' moves, a pair a round, if the rules allow them and another round follows."""
    sides = {
        "mine": _read_moves("mine", mine, rules.game),
        "theirs": _read_moves("theirs", theirs, rules.game.mirrored),
    }
    if len(sides["mine"]) != len(sides["theirs"]):
        raise InputError(
            f"mine has {len(sides['mine'])} moves and theirs {len(sides['theirs'])}; give one each a round"
        )
    for side, moves in sides.items():
        if rules.has_dynamite and moves.count(DYNAMITE) > rules.sticks:
            raise InputError(
                f"{side} has {moves.count(DYNAMITE)} sticks of dynamite, and the rules give {rules.sticks}"
            )
    rounds, state = list(zip(*sides.values(), strict=True)), rules.new_state()
    for pair in rounds:
        settle(state, *pair)
        if state.over:
            raise InputError(
                f"under the rules {rules.spec} this match ends with round {state.played}, so no round follows; "
                "give fewer moves, or longer rules"
            )
    return rounds


def _read_moves(side: str, given: MovesLike, game: Game) -> list[int]:
    if not isinstance(given, Iterable):
        raise InputError(f'{side} is a list of moves, or letters such as "{game.letters}", not {reprlib.repr(given)}')
    try:
        if isinstance(given, str):
            words = given.replace(",", " ").split()
            given = [move for word in words for move in _word_as_moves(word, game)]
        return [_number_of(move, game) for move in given]
    except InputError as error:
        raise InputError(f"in {side}: {error}") from None


def _word_as_moves(word: str, game: Game) -> list[str]:
    is_letters = word.lower() not in game.names and set(word.upper()) <= set(game.letters)
    return list(word) if is_letters else [word]


def _number_of(move: object, game: Game) -> int:
    if isinstance(move, str):
        return int(game.move(move))
    if isinstance(move, bool) or not isinstance(move, numbers.Integral) or not 0 <= int(move) < len(game.names):
        raise InputError(f"{reprlib.repr(move)} is not one of the moves {', '.join(game.names)}")
    return int(move)
