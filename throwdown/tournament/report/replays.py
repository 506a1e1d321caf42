"""The matches that a report carries, and the engine's scores for their rounds."""

import json
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from throwdown.board.round_table import COMMON_POTS, RoundTable
from throwdown.game.payoffs import Game
from throwdown.support.files import decode
from throwdown.tournament.series import Series
from throwdown.tournament.store import LOG_FILE, Store

_BYTES_BESIDE_MOVES = 200
_PACKED_CODES = 26
_ONLY_FOR_RESUMING = ("number", "entries", "interpreters")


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
    game = store.settings.rules.game
    pack = _packer(game) if _packs(game) else None
    # The log's lines already hold what the page reads. Making results of them first would take twice as long.
    with (store.folder / LOG_FILE).open("rb") as log:
        for number, offset in enumerate(series.records["offset"][:embedded].tolist()):
            log.seek(offset)
            match = json.loads(decode(log.readline()))
            for key in _ONLY_FOR_RESUMING:
                match.pop(key, None)
            if pack:
                match["packed"] = pack(*match.pop("moves"))
            yield ("," if number else "") + json.dumps(match).replace("<", "\\u003c")
    yield "]}"


def _packer(game: Game) -> Callable[[str, str], str]:
    """Packs a small game's rounds into one letter each, counting pairs of moves from `a`."""
    letters, count = game.letters.encode(), len(game.names)
    rows = bytes.maketrans(letters, bytes(ord("a") + count * move for move in range(count)))
    columns = bytes.maketrans(letters, bytes(range(count)))

    def pack(first: str, second: str) -> str:
        row = np.frombuffer(first.encode().translate(rows), np.uint8)
        return (row + np.frombuffer(second.encode().translate(columns), np.uint8)).tobytes().decode()

    return pack


def _packs(game: Game) -> bool:
    return len(game.names) ** 2 <= _PACKED_CODES
