"""Numbers as people read them."""

import math
from collections.abc import Iterable

SCORE_DECIMALS = 8
"""As many as the referee keeps. Any more in a sum of scores are the error of binary fractions."""


def plain_number(value: float) -> float:
    """334 for 334.0."""
    return int(value) if value % 1 == 0 else value


def decimals_for(values: Iterable[float]) -> int:
    """The decimals that show a digit of the smallest of these but zero: none for 5, and three for 0.001."""
    smallest = min((abs(value) for value in values if 0 < abs(value) < 1), default=1)
    return min(SCORE_DECIMALS, -math.floor(math.log10(smallest)))
