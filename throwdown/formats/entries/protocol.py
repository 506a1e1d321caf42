"""The referee's side of what it says to hosts. `hosts/__init__.py` describes the lines."""

import functools
import json
from dataclasses import fields
from typing import Any

from throwdown.engine.seat import Passed
from throwdown.formats.entries.format import Format, as_classic, require_allowed
from throwdown.formats.entries.hosts.adapter import PASS
from throwdown.formats.entries.hosts.stand_in import SCORES
from throwdown.game.moves import MOVES, Move, cooperative_move
from throwdown.game.payoffs import Game
from throwdown.game.player import InvalidMove, MatchView
from throwdown.game.rules import Rules
from throwdown.support.seeds import derive_seed


class Letters:
    """Moves as one entry spells and is told them."""

    def __init__(self, format: Format, rules: Rules, knows_game: bool = False) -> None:
        self._rules = rules
        three_moves = format.moves == 3 and rules.game.has_classic_moves and not knows_game
        # Letters beyond the game's are known too, so that dynamite under classic rules gets a helpful reason.
        moves = MOVES if rules.game.has_classic_moves else rules.game.moves
        self._moves = {move.letter: move for move in (moves[:3] if three_moves else moves)}
        self._allowed = {letter: move for letter, move in self._moves.items() if move < rules.moves}
        others = MOVES if rules.game.has_classic_moves else rules.game.mirrored.moves
        self._rounds = [
            [mine.letter + (as_classic(mine, theirs) if three_moves else theirs).letter for theirs in others]
            for mine in moves
        ]

    def spell(self, mine: Move, theirs: Move) -> str:
        return self._rounds[mine][theirs]

    def read(self, answer: str) -> Move:
        if answer in self._allowed:
            return self._allowed[answer]
        if answer == PASS:
            # A pass draws, as in freeCodeCamp's game. In any other, matching the opponent's move could pay.
            raise Passed if self._rules.game.has_classic_moves else InvalidMove("a blank answer")
        if answer not in self._moves:
            raise InvalidMove((answer[1:] if answer.startswith("?") else repr(answer))[:200])
        return require_allowed(self._moves[answer], self._rules)


def match_setup(match: MatchView, format: Format) -> dict[str, Any]:
    """All that a Python host needs, as it may have none of Throwdown to work it out with."""
    return {
        **_described(match.rules),
        "format": (format.name, format.language),
        "scores": {name: getattr(match, name) for name in SCORES},
        # Apart from `match.rng`, so that the generators do not repeat each other.
        "global_seed": derive_seed(match.seed, "global"),
        "system_seed": derive_seed(match.seed, "system"),
    }


def spell_scores(match: MatchView) -> str:
    return json.dumps({name: getattr(match, name) for name in SCORES})


@functools.lru_cache(maxsize=16)
def _described(rules: Rules) -> dict[str, Any]:
    plain = {field.name: getattr(rules, field.name) for field in fields(rules) if field.name != "game"}
    return {
        "stored_rules": rules.to_json(),
        "rules": {**plain, "spec": rules.spec, "has_dynamite": rules.has_dynamite},
        "opening": {**rules.opening(), "random_state": 0},
        "game": _described_game(rules.game),
        "other_game": _described_game(rules.game.mirrored),
    }


def _described_game(game: Game) -> dict[str, Any]:
    plain = ("names", "letters", "payoffs", "has_dynamite", "has_classic_moves", "is_symmetric")
    return {
        **{key: getattr(game, key) for key in plain},
        "cooperative_move": cooperative_move(game.payoffs),
        "moves": [
            {"name": move.name, "letter": move.letter, "value": int(move), "counter": int(move.counter)}
            for move in game.moves
        ],
    }
