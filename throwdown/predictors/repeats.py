"""History matching at a fixed cost a round.

The last 15 rounds fit in one integer, four bits a round. Each past value is filed by its last few symbols, with
the move that followed, so that finding the longest repeat of the present means comparing one short drawer.
"""

from typing import Annotated

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Floats, Longs, Record
from throwdown.predictors.plan import LONGEST_MATCH, MY_LAGS, STREAMS, THEIR_LAGS, THEIR_STEPS, GuessPlan, Matcher
from throwdown.predictors.symbols import Past

DRAWER_SIZE = 32
ROUND_BITS = 4
TRAIL_MASK = (1 << ROUND_BITS * LONGEST_MATCH) - 1
# By stream: how many rounds choose the drawer, how many symbols there are, and where its drawers start.
KEY_ROUNDS = (3, 3, 2, 3, 3, 2)
ALPHABET = (3, 3, 9, 3, 3, 9)
FIRST_DRAWER = (0, 27, 54, 135, 162, 189)


class Archive(Record):
    trail: Annotated[Longs, STREAMS]
    """Each stream's recent symbols, newest in the lowest bits, counted from 1 so that 0 is "none yet"."""
    key: Annotated[Longs, STREAMS]
    previous: Annotated[Longs, 2]
    drawers: Annotated[Longs, 270, DRAWER_SIZE]
    """Newest first: a trail, shifted up a round, and the two moves (or steps) that followed it."""


@kernel
def file_round(plan: GuessPlan, archive: Archive, past: Past) -> None:
    theirs, mine = np.int64(past.symbols[THEIR_LAGS]), np.int64(past.symbols[MY_LAGS])
    their_step, my_step = (theirs - archive.previous[0]) % 3, (mine - archive.previous[1]) % 3
    archive.previous[0], archive.previous[1] = theirs, mine
    symbols = (theirs, mine, 3 * theirs + mine, their_step, my_step, 3 * their_step + (mine - theirs) % 3)
    for stream in range(STREAMS):
        if plan.searched[stream]:
            follower = 4 * my_step + their_step if stream >= THEIR_STEPS else 4 * mine + theirs
            _file(archive, stream, int(symbols[stream]), int(follower))


@kernel
def _file(archive: Archive, stream: int, symbol: int, follower: int) -> None:
    drawer = archive.drawers[FIRST_DRAWER[stream] + archive.key[stream]]
    entry = archive.trail[stream] << ROUND_BITS | follower
    for index in range(DRAWER_SIZE):
        entry, drawer[index] = drawer[index], entry
    archive.trail[stream] = (archive.trail[stream] << ROUND_BITS | (symbol + 1)) & TRAIL_MASK
    archive.key[stream] = (archive.key[stream] * ALPHABET[stream] + symbol) % ALPHABET[stream] ** KEY_ROUNDS[stream]


@kernel
def count_followers(matcher: Matcher, archive: Archive, counts: Floats) -> None:
    """Count what each side did after the longest repeats of the present, up to the matcher's cap."""
    stream = matcher.stream
    drawer, trail = archive.drawers[FIRST_DRAWER[stream] + archive.key[stream]], archive.trail[stream]
    cap = 1 << ROUND_BITS * matcher.cap
    # The lowest bit in which two trails differ grows with the length of their match.
    longest = 0
    for index in range(DRAWER_SIZE):
        difference = (drawer[index] >> ROUND_BITS ^ trail) | cap
        longest = max(longest, difference & -difference)
    matched = (1 << ROUND_BITS * KEY_ROUNDS[stream]) - 1
    while longest > (matched << ROUND_BITS | 15):
        matched = matched << ROUND_BITS | 15

    for move in range(3):
        for source in range(4):
            counts[move, matcher.source + source] = 0
    their_base, my_base = (archive.previous[0], archive.previous[1]) if stream >= THEIR_STEPS else (0, 0)
    found = False
    for index in range(DRAWER_SIZE):
        entry = drawer[index]
        if (entry >> ROUND_BITS ^ trail) & matched == 0 and entry >> ROUND_BITS:
            theirs, mine = ((entry & 3) + their_base) % 3, ((entry >> 2 & 3) + my_base) % 3
            if not found:
                counts[theirs, matcher.source] = counts[mine, matcher.source + 1] = 1
                found = True
            counts[theirs, matcher.source + 2] += 1
            counts[mine, matcher.source + 3] += 1
