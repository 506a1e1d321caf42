"""Moves as a recording spells them."""

import functools
import re

from throwdown.game.payoffs import Game
from throwdown.opponents.people.rounds import MISSED
from throwdown.support.errors import InputError

WORDS_FOR_MISSED = ("", "-", "none", "na", "n/a", "nan", "null")

_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0+")


class Spelling:
    """The game's letters, its names and their starts; or only the file's `own` words, as in `1+0`."""

    def __init__(self, game: Game, own: str | None, one_a_cell: bool) -> None:
        """Unless it is `one_a_cell`, "1,0" is two moves, and no decimal."""
        self._game, self._own, self._one_a_cell = game, own, one_a_cell
        if own is None:
            self._letters = {letter: move for move, letter in enumerate(game.letters.lower())}
            words = {name: move for move, name in enumerate(game.names)}
            words |= {name.removesuffix("s"): move for name, move in words.items() if len(name) > 3} | words
        else:
            words = {self._plain(word): move for move, word in enumerate(own.split("+"))}
            if not len(words) == own.count("+") + 1 == len(game.names) or "" in words:
                raise InputError(f'"moves" needs a different word for each of {"+".join(game.names)}, not "{own[:60]}"')
            self._letters = {word: move for word, move in words.items() if len(word) == 1}
        missed = {word: MISSED for word in WORDS_FOR_MISSED if not word or set(word) - set(self._letters)}
        self._letters = {"-": MISSED} | self._letters
        self._words = missed | self._letters | words
        self.moves = functools.lru_cache(maxsize=1024)(self._moves)

    def _moves(self, cell: str) -> tuple[int, ...]:
        is_one = self._plain(cell) in self._words or self._started(cell)
        return tuple(
            move for word in ([cell] if is_one else re.findall(r"[^\s,;]+", cell)) for move in self._word(word)
        )

    def _word(self, word: str) -> list[int]:
        if (plain := self._plain(word)) in self._words:
            return [self._words[plain]]
        # A minus before a digit is a sign, not a missed move.
        if set(plain) <= set(self._letters) and not re.fullmatch(r"-\d", plain):
            return list(map(self._letters.__getitem__, plain))
        if len(started := self._started(word)) == 1:
            return started
        raise InputError(self._refusal(word, started))

    def _started(self, word: str) -> list[int]:
        names = self._game.names if self._own is None else ()
        return [move for move, name in enumerate(names) if name.startswith(word.lower())]

    def _plain(self, word: str) -> str:
        whole = _WHOLE_NUMBER.fullmatch(word := word.strip().lower())
        return whole[1] if whole and (self._one_a_cell or "." in word) else word

    def _refusal(self, word: str, started: list[int]) -> str:
        if started:
            return f'"{word}" could be {" or ".join(self._game.names[move] for move in started)}'
        if self._own is not None:
            return f'"{word[:40]}" is not one of the moves {self._own}, nor - for a missed move'
        if (word.isupper() and word not in ("TRUE", "FALSE")) or len(word) > 20:
            word = next(letter for letter in word if letter.lower() not in self._letters)
        cause = ", and a number could stand for any" if word[-1].isdigit() else ""
        return (
            f'"{word}" is not a move{cause}; use names, or the letters {self._game.letters}, and - for a missed move; '
            f'or give the file\'s own words for {"+".join(self._game.names)} as its "moves", as in '
            f"moves={'+'.join(map(str, range(len(self._game.names))[::-1]))}"
        )
