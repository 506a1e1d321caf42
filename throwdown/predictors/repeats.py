"""History matching at a fixed cost a round.

The last 14 rounds fit in one integer, four bits a round. Each past value goes into a bucket chosen by its last few
symbols, with the moves that followed, so that finding the longest repeat of the present means comparing one bucket.
"""

from typing import Annotated

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Floats, Longs, Record
from throwdown.predictors.plan import (
    CLASSIC_ROUNDS,
    EVERY_ROUND,
    LONGEST_MATCH,
    MY_LAGS,
    MY_MOVE,
    STREAMS,
    THEIR_LAGS,
    THEIR_MOVE,
    THEIR_STEPS,
    GuessPlan,
    Matcher,
)
from throwdown.predictors.symbols import ABSENT, Past

BUCKET_SIZE = 32
ROUND_BITS = 4
SUFFIX_MASK = (1 << ROUND_BITS * LONGEST_MATCH) - 1
NOT_CLASSIC = 3
"""Stands in a follower for dynamite or water."""
# By stream: how many rounds choose the bucket, how many symbols there are, and where its buckets start.
KEY_ROUNDS = (3, 3, 2, 3, 3, 2)
ALPHABET = (3, 3, 9, 3, 3, 9)
FIRST_BUCKET = (0, 27, 54, 135, 162, 189)


class RepeatIndex(Record):
    suffix: Annotated[Longs, STREAMS]
    """Each stream's recent symbols, newest in the lowest bits, counted from 1 so that 0 is "none yet"."""
    key: Annotated[Longs, STREAMS]
    previous: Annotated[Longs, 2]
    buckets: Annotated[Longs, 270, BUCKET_SIZE]
    """Newest first: a suffix, shifted up a round, and the two moves (or steps) that followed it."""


@kernel
def index_round(plan: GuessPlan, repeats: RepeatIndex, past: Past) -> None:
    theirs, mine = np.int64(past.symbols[THEIR_LAGS]), np.int64(past.symbols[MY_LAGS])
    symbols = stream_symbols(int(theirs), int(mine), int(repeats.previous[0]), int(repeats.previous[1]))
    repeats.previous[0], repeats.previous[1] = theirs, mine
    theirs_classic, mine_classic = past.latest[THEIR_MOVE] != ABSENT, past.latest[MY_MOVE] != ABSENT
    is_classic = theirs_classic, mine_classic, theirs_classic and mine_classic
    for stream in range(STREAMS):
        first = THEIR_STEPS if stream >= THEIR_STEPS else 0
        their_follower, my_follower = symbols[first], symbols[first + 1]
        if plan.searched[stream] == EVERY_ROUND:
            _add(repeats, stream, symbols[stream], 4 * my_follower + their_follower)
        elif plan.searched[stream] == CLASSIC_ROUNDS and is_classic[stream - first]:
            their_follower = their_follower if theirs_classic else NOT_CLASSIC
            my_follower = my_follower if mine_classic else NOT_CLASSIC
            _add(repeats, stream, symbols[stream], 4 * my_follower + their_follower)


@kernel
def stream_symbols(theirs: int, mine: int, their_previous: int, my_previous: int) -> tuple[int, ...]:
    """A round's symbol in each stream."""
    their_step, my_step = (theirs - their_previous) % 3, (mine - my_previous) % 3
    return theirs, mine, 3 * theirs + mine, their_step, my_step, 3 * their_step + (mine - theirs) % 3


@kernel
def _add(repeats: RepeatIndex, stream: int, symbol: int, follower: int) -> None:
    bucket = repeats.buckets[FIRST_BUCKET[stream] + repeats.key[stream]]
    entry = repeats.suffix[stream] << ROUND_BITS | follower
    for index in range(BUCKET_SIZE):
        entry, bucket[index] = bucket[index], entry
    repeats.suffix[stream] = (repeats.suffix[stream] << ROUND_BITS | (symbol + 1)) & SUFFIX_MASK
    repeats.key[stream] = (repeats.key[stream] * ALPHABET[stream] + symbol) % ALPHABET[stream] ** KEY_ROUNDS[stream]


@kernel
def count_followers(matcher: Matcher, repeats: RepeatIndex, counts: Floats) -> None:
    """Count what each side did after the longest repeats of the present, up to the matcher's cap."""
    stream = matcher.stream
    bucket, suffix = repeats.buckets[FIRST_BUCKET[stream] + repeats.key[stream]], repeats.suffix[stream]
    cap = 1 << ROUND_BITS * matcher.cap
    # The lowest bit in which two suffixes differ grows with the length of their match.
    longest = 0
    for index in range(BUCKET_SIZE):
        difference = (bucket[index] >> ROUND_BITS ^ suffix) | cap
        longest = max(longest, difference & -difference)
    matched = (1 << ROUND_BITS * KEY_ROUNDS[stream]) - 1
    while longest > (matched << ROUND_BITS | 15):
        matched = matched << ROUND_BITS | 15

    for move in range(3):
        for source in range(4):
            counts[move, matcher.source + source] = 0
    sides_found = 0
    for index in range(BUCKET_SIZE):
        entry = bucket[index]
        if (entry >> ROUND_BITS ^ suffix) & matched == 0 and entry >> ROUND_BITS:
            for side in range(2):
                follower = entry >> 2 * side & 3
                if follower != NOT_CLASSIC:
                    move = (follower + repeats.previous[side]) % 3 if stream >= THEIR_STEPS else follower
                    if not sides_found >> side & 1:
                        counts[move, matcher.source + side] = 1
                        sides_found |= 1 << side
                    counts[move, matcher.source + 2 + side] += 1
