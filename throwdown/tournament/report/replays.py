"""The matches that a report carries, and the engine's scores for their rounds."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from throwdown.board.round_table import COMMON_POTS, RoundTable
from throwdown.game.payoffs import Game
from throwdown.tournament.result import MatchResult
from throwdown.tournament.series import Series
from throwdown.tournament.store import Store

_BYTES_BESIDE_MOVES = 200
_PACKED_CODES = 26


def round_table(all_series: Sequence[Series], store: Store) -> dict[str, list[float]]:
    """For every stored match, since one that does not fit in the page may be read from the log."""
    table = RoundTable(store.settings.rules)
    table.add_common_rounds()
    for series in all_series if store.settings.rules.pot else []:
        records = series.records
        for offset in records["offset"][records["rounds"] - records["wins"].sum(axis=1) >= COMMON_POTS].tolist():
            table.add_rare_rounds(store.read(offset).moves)
    return table.entries


def pairings(all_series: Sequence[Series], store: Store, most_bytes: int) -> Iterator[Iterator[str]]:
    """Each series as JSON in pieces, safe inside a script element, with as many of its matches as fit."""
    sizes = np.zeros(max(map(len, all_series)), np.int64)
    bytes_a_round = 1 if _packs(store.settings.rules.game) else 2
    for series in all_series:
        records = series.records
        ruled = (records["invalid_moves"] + records["sticks_as_water"]).sum(axis=1)
        sizes[: len(series)] += bytes_a_round * records["rounds"] + 5 * ruled + _BYTES_BESIDE_MOVES
    embedded = int(np.searchsorted(sizes.cumsum(), most_bytes, side="right"))
    return (_pairing(series, embedded, store) for series in all_series)


def _pairing(series: Series, embedded: int, store: Store) -> Iterator[str]:
    # Two tournaments of the same entries differ in their first match, which is how a stranger's log is known.
    opener = series.records[0]
    known_by = {"entries": store.entries(series), "seed": int(opener["seed"]), "score": opener["score"].tolist()}
    yield f'{json.dumps(known_by)[:-1]}, "matches": ['
    for number, offset in enumerate(series.records["offset"][:embedded].tolist()):
        text = json.dumps(_match(store.read(offset), store.settings.rules.game))
        yield ("," if number else "") + text.replace("<", "\\u003c")
    yield "]}"


def _match(match: MatchResult, game: Game) -> dict[str, Any]:
    """As in the log, but a small game's rounds are packed into one letter each, counting pairs of moves from `a`."""
    described = match.to_json()
    if any(match.invalid_rounds + match.water_rounds):
        described |= {"invalid_rounds": match.invalid_rounds, "water_rounds": match.water_rounds}
    if not _packs(game):
        letters = game.letters.encode().ljust(256)
        return described | {"moves": [moves.translate(letters).decode() for moves in match.moves]}
    first, second = (np.frombuffer(moves, np.uint8) for moves in match.moves)
    return described | {"packed": (first * len(game.names) + second + ord("a")).tobytes().decode()}


def _packs(game: Game) -> bool:
    return len(game.names) ** 2 <= _PACKED_CODES
