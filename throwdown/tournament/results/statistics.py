"""Means and sums with their 95% confidence intervals, and ranking by them."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import Any, SupportsFloat, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from throwdown.support.numbers import SCORE_DECIMALS, decimals_for, plain_number

Figures = dict[str, Any]
"""A player's figures by JSON key, with its name under `player`. JSON has an `Estimate` as two keys."""

_ESTIMATED = ("population_return", "exploitability", "aggregate", "elo", "behind_best")

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True, repr=False)
class Estimate:
    """A figure with its uncertainty. It converts to a float, and sorts, by its value."""

    value: float
    """The figure itself."""
    variance: float = math.nan
    """The squared standard error; not a number if a single sample gave the value."""
    freedom: float = math.inf
    """The degrees of freedom of that variance."""

    @property
    def ci95(self) -> float | None:
        """Half the width of the interval, by Student's t."""
        if math.isnan(self.variance):
            return None
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, 0.975)) * math.sqrt(self.variance)

    def is_surely_below(self, value: float) -> bool:
        """By twice its interval, so that it holds even of the lowest among many."""
        return self.value < value and self.ci95 is not None and self.value + 2 * self.ci95 < value

    def times(self, factor: float) -> "Estimate":
        # Adding zero turns -0.0 into 0.0.
        return Estimate(self.value * factor + 0.0, self.variance * factor**2, self.freedom)

    def to_json(self, key: str) -> dict[str, float | None]:
        return {key: plain_number(self.value), f"{key}_ci95": self.ci95}

    def __float__(self) -> float:
        return float(self.value)

    def __eq__(self, other: object) -> bool:
        # A dataclass's own comparison would tell two unknown variances apart, since NaN equals nothing.
        return isinstance(other, Estimate) and np.array_equal(astuple(self), astuple(other), equal_nan=True)

    def __hash__(self) -> int:
        return hash(self.value)

    def __lt__(self, other: SupportsFloat) -> bool:
        return self.value < float(other)

    def __le__(self, other: SupportsFloat) -> bool:
        return self.value <= float(other)

    def __gt__(self, other: SupportsFloat) -> bool:
        return self.value > float(other)

    def __ge__(self, other: SupportsFloat) -> bool:
        return self.value >= float(other)

    def __repr__(self) -> str:
        return format(self)

    def __format__(self, spec: str) -> str:
        """`f"{estimate:.1f}"` is `12.3 ± 0.4`. Without a spec, it shows the interval's first digit."""
        ci95 = self.ci95
        spec = spec or f".{max(1, decimals_for([round(ci95 or 0, SCORE_DECIMALS) or self.value]))}f"
        without_negative_zero = re.sub(r"^(.?[<>=^])?([-+ ]?)z?", r"\1\2z", spec)
        return f"{self.value:{without_negative_zero}}" + ("" if ci95 is None else f" ± {ci95:{spec.lstrip('+')}}")


def mean_interval(samples: ArrayLike) -> Estimate:
    """The mean of independent samples."""
    values = np.asarray(samples, np.float64)
    count = len(values)
    return Estimate(math.fsum(values) / count, *_spread(values, 1 / count))


def sum_interval(samples: ArrayLike) -> Estimate:
    """The sum of independent samples."""
    values = np.asarray(samples, np.float64)
    return Estimate(math.fsum(values), *_spread(values, len(values)))


def total(estimates: Iterable[Estimate]) -> Estimate:
    """The sum of independent estimates, with Welch and Satterthwaite's degrees of freedom."""
    parts = list(estimates)
    variance = math.fsum(part.variance for part in parts)
    doubt = math.fsum(part.variance**2 / part.freedom for part in parts)
    return Estimate(math.fsum(part.value for part in parts), variance, variance**2 / doubt if doubt > 0 else math.inf)


def average(estimates: Iterable[Estimate], weights: Sequence[float] | None = None) -> Estimate:
    """The mean of independent estimates."""
    parts = list(estimates)
    if weights is None:
        return total(parts).times(1 / len(parts))
    return total(part.times(weight) for part, weight in zip(parts, weights, strict=True)).times(1 / math.fsum(weights))


def ranked(items: Iterable[Item], merit: Callable[[Item], Any]) -> Iterator[tuple[int, Item]]:
    """Best first, each with its rank. Those of equal merit share a rank, and stay in their order."""
    ranks: dict[Any, int] = {}
    for place, item in enumerate(sorted(items, key=merit, reverse=True), 1):
        yield ranks.setdefault(merit(item), place), item


def as_json(figures: Figures) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    for key, value in figures.items():
        if isinstance(value, Estimate):
            plain |= value.to_json(key)
        else:
            plain |= {key: value} | ({f"{key}_ci95": None} if key in _ESTIMATED else {})
    return plain


def _spread(values: np.ndarray, weight: float) -> tuple[float, float]:
    if len(values) < 2:
        return math.nan, math.inf
    deviations = values - math.fsum(values) / len(values)
    return weight * float(deviations @ deviations) / (len(values) - 1), len(values) - 1
