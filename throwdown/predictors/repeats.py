"""History matching at a fixed cost a round.

The last 14 rounds fit in one integer, four bits a round. Each past value goes into a bucket chosen by its last few
symbols, with the moves that followed, so that finding the longest repeat of the present means comparing one bucket.
Where there are more than 15 symbols, a round takes more bits, and fewer rounds fit.
"""

from typing import Annotated, Any

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Floats, Longs, Record, Shorts
from throwdown.predictors.plan import (
    BOTH,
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
from throwdown.predictors.symbols import ABSENT, NO_ANCHOR, LabelledGame, Past

BUCKET_SIZE = 32
ROUND_BITS = 4
SUFFIX_BITS = ROUND_BITS * LONGEST_MATCH
FOLLOWER_BITS = 5
NOT_CLASSIC = (1 << FOLLOWER_BITS) - 1
"""Stands in a follower for dynamite or water."""
# By stream: how many rounds choose the bucket, how many symbols three moves give, and where its buckets start.
KEY_ROUNDS = (3, 3, 2, 3, 3, 2)
ALPHABET = (3, 3, 9, 3, 3, 9)
FIRST_BUCKET = (0, 27, 54, 135, 162, 189)


class RepeatIndex(Record):
    suffix: Annotated[Longs, STREAMS]
    """Each stream's recent symbols, newest in the lowest bits, counted from 1 so that 0 is "none yet"."""
    key: Annotated[Longs, STREAMS]
    bits: Annotated[Longs, STREAMS]
    """Those of a round."""
    previous: Annotated[Longs, 2]
    buckets: Annotated[Longs, 270, BUCKET_SIZE]
    followers: Annotated[Shorts, 270, BUCKET_SIZE]
    """Newest first: each suffix, and the two moves (or steps) that followed it."""


@kernel
def index_round(plan: GuessPlan, repeats: RepeatIndex, past: Past) -> None:
    theirs, mine = np.int64(past.symbols[THEIR_LAGS]), np.int64(past.symbols[MY_LAGS])
    symbols = stream_symbols(past.game, int(theirs), int(mine), int(repeats.previous[0]), int(repeats.previous[1]))
    repeats.previous[0], repeats.previous[1] = theirs, mine
    if not repeats.bits[0]:
        _choose_bits(repeats, past.game.n_moves)
    theirs_classic, mine_classic = past.latest[THEIR_MOVE] != ABSENT, past.latest[MY_MOVE] != ABSENT
    is_classic = theirs_classic, mine_classic, theirs_classic and mine_classic
    for stream in range(STREAMS):
        first = THEIR_STEPS if stream >= THEIR_STEPS else 0
        their_follower, my_follower = symbols[first], symbols[first + 1]
        if plan.searched[stream] == EVERY_ROUND:
            _add(repeats, stream, symbols[stream], my_follower << FOLLOWER_BITS | their_follower)
        elif plan.searched[stream] == CLASSIC_ROUNDS and is_classic[stream - first]:
            their_follower = their_follower if theirs_classic else NOT_CLASSIC
            my_follower = my_follower if mine_classic else NOT_CLASSIC
            _add(repeats, stream, symbols[stream], my_follower << FOLLOWER_BITS | their_follower)


@kernel
def stream_symbols(
    game: LabelledGame, theirs: int, mine: int, their_previous: int, my_previous: int
) -> tuple[Any, ...]:
    """A round's symbol in each stream."""
    their_step, my_step = np.int64(game.steps[their_previous, theirs]), np.int64(game.steps[my_previous, mine])
    turn = 3 * their_step + game.steps[theirs, mine]
    return theirs, mine, game.n_moves * theirs + mine, their_step, my_step, turn


@kernel
def _choose_bits(repeats: RepeatIndex, moves: int) -> None:
    for stream in range(STREAMS):
        symbols = ALPHABET[stream] if stream >= THEIR_STEPS else moves * moves if stream == BOTH else moves
        repeats.bits[stream] = ROUND_BITS
        while symbols >> repeats.bits[stream]:
            repeats.bits[stream] += 1


@kernel
def _add(repeats: RepeatIndex, stream: int, symbol: int, follower: int) -> None:
    number = FIRST_BUCKET[stream] + repeats.key[stream]
    bucket, followers, entry = repeats.buckets[number], repeats.followers[number], repeats.suffix[stream]
    for index in range(BUCKET_SIZE):
        entry, bucket[index] = bucket[index], entry
        follower, followers[index] = int(followers[index]), follower
    kept = repeats.suffix[stream] & (1 << SUFFIX_BITS - repeats.bits[stream]) - 1
    repeats.suffix[stream] = kept << repeats.bits[stream] | (symbol + 1)
    repeats.key[stream] = (repeats.key[stream] * ALPHABET[stream] + symbol) % ALPHABET[stream] ** KEY_ROUNDS[stream]


@kernel
def count_followers(matcher: Matcher, repeats: RepeatIndex, game: LabelledGame, counts: Floats) -> None:
    """Count what each side did after the longest repeats of the present, up to the matcher's cap."""
    stream = matcher.stream
    number = FIRST_BUCKET[stream] + repeats.key[stream]
    bucket, suffix = repeats.buckets[number], repeats.suffix[stream]
    bits = repeats.bits[stream]
    cap, one_round = 1 << min(bits * matcher.cap, SUFFIX_BITS), (1 << bits) - 1
    # The lowest bit in which two suffixes differ grows with the length of their match.
    longest = 0
    for index in range(BUCKET_SIZE):
        difference = (bucket[index] ^ suffix) | cap
        longest = max(longest, difference & -difference)
    matched = (1 << bits * KEY_ROUNDS[stream]) - 1
    while longest >> bits > matched:
        matched = matched << bits | one_round

    for move in range(game.n_moves):
        for source in range(4):
            counts[move, matcher.source + source] = 0
    sides_found = 0
    for index in range(BUCKET_SIZE):
        if (bucket[index] ^ suffix) & matched == 0 and bucket[index]:
            for side in range(2):
                follower = int(repeats.followers[number, index]) >> FOLLOWER_BITS * side & NOT_CLASSIC
                if follower != NOT_CLASSIC:
                    anchor = repeats.previous[side] if stream >= THEIR_STEPS else NO_ANCHOR
                    if not sides_found >> side & 1:
                        add_follower(game, counts, matcher.source + side, anchor, follower, 1.0)
                        sides_found |= 1 << side
                    add_follower(game, counts, matcher.source + 2 + side, anchor, follower, 1.0)


@kernel
def add_follower(game: LabelledGame, counts: Floats, source: int, anchor: int, step: int, weight: float) -> None:
    """Share a weight among the moves that are this step from the anchor."""
    if anchor == NO_ANCHOR:
        counts[step, source] += weight
        return
    for move in range(game.n_moves):
        if game.steps[anchor, move] == step:
            counts[move, source] += weight * game.step_shares[anchor, move]
