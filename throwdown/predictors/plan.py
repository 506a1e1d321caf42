"""A bank's predictors as records that kernels can read. `names.py` and `spec.py` build them."""

from typing import Annotated

from throwdown.compiled.records import Floats, Ints, Record, Shorts

MAX_TERMS = 4
MAX_SYMBOLS = 192
MAX_SOURCES = 480
MAX_TABLES = 256
MAX_SLOTS = 4096
"""In a game of three moves. In a larger one, the tables that have the most contexts share slots among them."""
MAX_WINDOW = 255
MAX_REACH = 500
MAX_SIMILARITIES = 8
MAX_RANK_TABLES = 40
MAX_VOTES = 132
MAX_HABITS = 32
# Guesses, then the votes that panels make of them.
MAX_GUESSES = 1024
MAX_SCORES = 5120
MAX_HEADS = 16
MAX_STRATEGIES = 384
STRATEGY_SCORES = 16

# What a predictor predicts: either side's plain move, which is any but dynamite and water, or which of the three kinds.
THEIR_MOVE, MY_MOVE, THEIR_KIND, MY_KIND = range(4)
# How counts become a guess.
READINGS = 7
SHARE, TOP, COUNTER, FIRST, RARE, BEST, REPLY = range(READINGS)

# Where each fact about the match is among the symbols. Symbol 0 is always zero.
LAGS = 16
THEIR_LAGS, MY_LAGS = 1, 1 + LAGS
CLOCKS, LONGEST_CLOCK = 1 + 2 * LAGS, 7
POT, ARMED, LEAD, PACE, GAP, THEIR_KIND_1, THEIR_KIND_2, MY_KIND_1, MY_KIND_2, FIRST_SUM = range(40, 50)

# The histories that can be searched for a repeat of the present.
THEIRS, MINE, BOTH, THEIR_STEPS, MY_STEPS, TURNS = range(6)
STREAMS = 6
LONGEST_MATCH = 14
# Which rounds a stream is made of. In every round, dynamite and water stand as the classic move before them.
UNSEARCHED, EVERY_ROUND, CLASSIC_ROUNDS = range(3)

# How a panel pools its members.
LIKELIHOOD, MEAN, LEADER, CREDIT, MIXER, ATTENTION = range(6)


class Sum(Record):
    """A symbol that adds and subtracts recent moves, modulo their number."""

    is_step: bool
    """Whether it is one move less another. That is 0 if they are equal, 1 if the first beats the other, and else 2."""
    terms: Annotated[Ints, MAX_TERMS]
    factors: Annotated[Ints, MAX_TERMS]


class CountTable(Record):
    """Counts of the target less its anchor, for each value of a context."""

    source: int
    target: int
    anchor: int
    terms: Annotated[Ints, MAX_TERMS]
    sizes: Annotated[Ints, MAX_TERMS]
    """How many values each term takes; 0 for as many as there are moves."""
    decay: Annotated[Floats, 1]
    rewarded: bool
    """It counts a move that won, and the others after one that lost."""


class MoveWindow(Record):
    source: int
    target: int
    length: int


class Echo(Record):
    source: int
    symbol: int


class Matcher(Record):
    """Fills four sources: what followed the latest longest match (theirs, mine), then what followed them all."""

    source: int
    stream: int
    cap: int


class Similarity(Record):
    """Fills two sources: what they did, and what I did, after moments like the present."""

    source: int
    stream: int
    decay: float
    reach: int


class RankTable(Record):
    """Counts of their move, for each order in which another source ranks the moves."""

    source: int
    ranked: int
    by_payoff: bool


class GuessPlan(Record):
    relabels: bool
    """Whether moves are numbered as they first appear, so that the order in which a game lists them changes nothing."""
    n_sums: int
    n_tables: int
    n_windows: int
    n_echoes: int
    n_matchers: int
    n_similarities: int
    n_rank_tables: int
    n_sources: int
    n_guesses: int
    searched: Annotated[Ints, STREAMS]
    sums: Annotated[list[Sum], MAX_SYMBOLS - FIRST_SUM]
    tables: Annotated[list[CountTable], MAX_TABLES]
    windows: Annotated[list[MoveWindow], 48]
    echoes: Annotated[list[Echo], 128]
    matchers: Annotated[list[Matcher], 32]
    similarities: Annotated[list[Similarity], MAX_SIMILARITIES]
    rank_tables: Annotated[list[RankTable], MAX_RANK_TABLES]
    n_readers: Annotated[Ints, READINGS]
    readers: Annotated[Shorts, READINGS, MAX_GUESSES, 2]
    """For each reading, the guesses that are made by it, each with its source."""


class Panel(Record):
    """A run of guesses, or of earlier votes, that are scored against one side's moves and pooled into one vote."""

    first: int
    count: int
    first_score: int
    target: int
    rate: float
    """The decay of its scores, or a mixer's learning rate."""
    pooling: int


class AttentionPlan(Record):
    """A run of guesses, and the heads that attend to their strategies: one for each panel from `first_panel`."""

    first: int
    count: int
    first_panel: int
    weights: Annotated[Floats, MAX_HEADS, STRATEGY_SCORES]
    biases: Annotated[Floats, MAX_HEADS, MAX_STRATEGIES]


class BankPlan(Record):
    guesses: GuessPlan
    attention: AttentionPlan
    n_panels: int
    n_habits: int
    panels: Annotated[list[Panel], MAX_VOTES]
    habit_source: Annotated[Ints, MAX_HABITS]
