"""Finding a player's worst opponent, and scoring it without bias.

The lowest of many noisy means is too low. So the close contenders play on, the better half dropping out each
time (successive halving: Karnin, Koren and Somekh, 2013), and the last one left is scored on fresh matches.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from throwdown.tournament.results.pairing import Pairing
from throwdown.tournament.results.series import Series
from throwdown.tournament.results.statistics import Estimate, average, mean_interval

# As shares of the matches in the first sample.
HALVING_BUDGET, FRESH_BUDGET = 0.5, 0.5


@dataclass(frozen=True)
class WorstOpponent:
    name: str
    net: Estimate
    """Over fresh matches, which had no part in picking it."""
    matches: int


def find_worst_opponent(all_series: Sequence[Series], play: Callable[[Sequence[Series]], None]) -> WorstOpponent:
    """`all_series` hold one player's first sample; `play` plays the matches that are added to them."""
    matches, first_sample = len(all_series[0]), sum(map(len, all_series))
    precision = average(map(_net, all_series)).variance
    contenders = _contenders(all_series)
    stages = math.ceil(math.log2(len(contenders)))
    while len(contenders) > 1:
        for series in contenders:
            series.extend(math.ceil(HALVING_BUDGET * first_sample / stages / len(contenders)))
        play(contenders)
        contenders = _contenders(contenders)[: math.ceil(len(contenders) / 2)]

    def scored_afresh(worst: Series) -> WorstOpponent:
        seen = len(worst)
        # Enough matches to know its net as closely as the population return, since the aggregate needs both.
        enough = _net(worst).variance * seen / precision if precision > 0 else 0
        worst.extend(fresh := max(matches, math.ceil(min(enough, FRESH_BUDGET * first_sample))))
        play([worst])
        return WorstOpponent(worst.names[1], mean_interval(Pairing(worst, 0, slice(seen, None)).utilities), fresh)

    picked = scored_afresh(contenders[0])
    # Luck may have carried a harmless opponent past one that wins a little, but beyond doubt.
    proven = [each for each in all_series if each is not contenders[0] and _net(each).is_surely_below(picked.net.value)]
    return scored_afresh(min(proven, key=lambda series: (_net(series).value, series.names))) if proven else picked


def _contenders(all_series: Sequence[Series]) -> list[Series]:
    """Those whose interval overlaps that of the lowest net, lowest first."""
    nets = {series: _net(series) for series in all_series}
    lowest, *others = sorted(all_series, key=lambda series: (nets[series].value, series.names))
    ceiling = nets[lowest].value + _reach(nets[lowest])
    return [lowest, *(series for series in others if nets[series].value - _reach(nets[series]) < ceiling)]


def _net(series: Series) -> Estimate:
    return mean_interval(Pairing(series).utilities)


def _reach(net: Estimate) -> float:
    return math.inf if net.ci95 is None else net.ci95
