"""The match as a data set, for models that are fitted during it: each round's features, and the moves that came."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Record
from throwdown.game.referee import MatchState

KEPT = 1024
LAGS = 4
# Each lag has these features: both moves, the round's outcome, and each side's step from its move before.
THEIR_MOVE, MY_MOVE, OUTCOME, THEIR_STEP, MY_STEP = range(5)
PER_LAG = 5
FEATURES = LAGS * PER_LAG
NO_ANCHOR = -1


class Examples(Record):
    features: Annotated[Bytes, KEPT, FEATURES]
    """A ring by round, of values from 0 to 2. A round's moves are the first features of the next."""


class Label(Record):
    side: int
    """THEIR_MOVE or MY_MOVE."""
    anchor: int
    """The move is counted from this feature, unless it is NO_ANCHOR."""


@kernel
def note_example(match: MatchState, examples: Examples) -> None:
    """Add the last round to the data set. Call it once a round after the first."""
    before, now = examples.features[(match.played - 1) % KEPT], examples.features[match.played % KEPT]
    for feature in range(PER_LAG, FEATURES):
        now[feature] = before[feature - PER_LAG]
    now[THEIR_MOVE], now[MY_MOVE], now[OUTCOME] = match.their_last, match.my_last, match.last_outcome + 1
    now[THEIR_STEP], now[MY_STEP] = (match.their_last - before[THEIR_MOVE]) % 3, (match.my_last - before[MY_MOVE]) % 3


@kernel
def anchor_of(examples: Examples, label: Label, played: int) -> int:
    return 0 if label.anchor == NO_ANCHOR else int(examples.features[played % KEPT, label.anchor])


@kernel
def label_of(examples: Examples, label: Label, played: int) -> int:
    """The label of the round that came after `played` others."""
    return (int(examples.features[(played + 1) % KEPT, label.side]) - anchor_of(examples, label, played)) % 3
