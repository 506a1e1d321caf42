"""The `replies` observation: how the opponent answers each joint move, in a game of two moves.

A joint move is a round's pair of moves, numbered as twice mine plus theirs. Nothing here reads the match's length.
"""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Floats, Record

REPLY_FEATURES = 40
OPENING_ROUNDS = 4
SHARE_RATES = (0.25, 0.05, 0.0)
"""The weight of the latest round in each set of shares. At 0, all rounds count alike."""
REPLY_RATE = 0.3
ERROR_RATE = 0.1


class Replies(Record):
    """Moves are held as signs, -1 for the game's first and 1 for its second, so that 0 is "not known"."""

    context: int
    """The last three joint moves, as the digits of a number in base 4."""
    streak: int
    """For how many rounds the joint move has stayed the same."""
    error: float
    """The recent error of `after_two`, which tells an opponent who plays by chance."""
    opening: Annotated[Doubles, 2 * OPENING_ROUNDS]
    counts: Annotated[Doubles, 4]
    shares: Annotated[Doubles, 3, 4]
    total_after_one: Annotated[Doubles, 4]
    # A fading mean of their reply to the last one, two and three joint moves.
    after_one: Annotated[Doubles, 4]
    after_two: Annotated[Doubles, 16]
    after_three: Annotated[Doubles, 64]


@kernel
def observe_replies(replies: Replies, played: int, mine: int, theirs: int, features: Floats) -> None:
    """Fill `REPLY_FEATURES` features. Call it once a round."""
    if played > 0:
        _add_round(replies, played, mine, theirs)
    for joint in range(4):
        count, own = replies.counts[joint], features[6 * joint :]
        own[0], own[1], own[2] = (
            count / (count + 2),
            replies.total_after_one[joint] / (count + 1),
            replies.after_one[joint],
        )
        for rate in range(3):
            own[3 + rate] = replies.shares[rate, joint]
    for index in range(2 * OPENING_ROUNDS):
        features[24 + index] = replies.opening[index]
    rest = features[24 + 2 * OPENING_ROUNDS :]
    rest[0], rest[1] = replies.after_one[replies.context % 4], replies.after_two[replies.context % 16]
    rest[2], rest[3] = replies.after_three[replies.context], replies.error
    rest[4], rest[5] = replies.streak / (replies.streak + 2), replies.streak / (replies.streak + 12)
    rest[6], rest[7] = played / (played + 4), played / (played + 30)


@kernel
def _add_round(replies: Replies, played: int, mine: int, theirs: int) -> None:
    joint, reply, context = 2 * mine + theirs, 2 * theirs - 1, replies.context
    if played <= OPENING_ROUNDS:
        replies.opening[2 * played - 2], replies.opening[2 * played - 1] = 2 * mine - 1, reply
    if played > 1:
        replies.total_after_one[context % 4] += reply
        replies.after_one[context % 4] += REPLY_RATE * (reply - replies.after_one[context % 4])
    if played > 2:
        replies.error += ERROR_RATE * (abs(reply - replies.after_two[context % 16]) - replies.error)
        replies.after_two[context % 16] += REPLY_RATE * (reply - replies.after_two[context % 16])
    if played > 3:
        replies.after_three[context] += REPLY_RATE * (reply - replies.after_three[context])
    for rate in range(3):
        weight = max(SHARE_RATES[rate], 1 / played)
        for each in range(4):
            replies.shares[rate, each] += weight * ((each == joint) - replies.shares[rate, each])
    replies.counts[joint] += 1
    replies.streak = replies.streak + 1 if joint == context % 4 else 1
    replies.context = (4 * context + joint) % 64
