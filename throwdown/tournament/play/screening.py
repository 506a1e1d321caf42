"""Finding the entries that always hang, before every one of their matches has waited out a time limit.

Each entry's first matches are played one at a time, in an order that the seed fixes. The verdicts then follow
from the results alone, and not from which worker finished first, nor from what an earlier run stored.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from throwdown.game.entrant import Entrant
from throwdown.tournament.results.series import Series

MOST_HANGS = 3
MOST_TRIALS = 10
"""A match that the opponent forfeits shows nothing; after this many, an entry is trusted all the same."""
GIVEN_UP = "given up on, after it timed out in every match that it began"

# An entry that uses up the match's time over many rounds is only slow.
_HANG = re.compile(r"timed out: .* limit for (a move|loading|a match, most of it on one move)")

Trial = tuple[Series, int]
"""A series, and the number of one of its matches."""


@dataclass
class _Suspect:
    series: list[Series] = field(default_factory=list)
    hangs: int = 0
    trials: int = 0

    def matches(self) -> Iterator[Trial]:
        """It meets every opponent before it meets one again."""
        for number in range(max(map(len, self.series))):
            yield from ((series, number) for series in self.series if number < len(series))


class Screening:
    def __init__(self) -> None:
        self.given_up: dict[Entrant, str] = {}
        """The reason that each of these entries forfeits the rest of its matches with."""
        self._screened: set[Entrant] = set()
        self._seen: set[Trial] = set()

    def run(self, all_series: Sequence[Series], play: Callable[[list[Trial]], None]) -> None:
        """Judge the entries that have time limits. `play` must play those of its matches that are missing.

        Which matches come first depends on the field, so a stored match may rest on another verdict. Any that does
        is made a missing one.
        """
        suspects: dict[Entrant, _Suspect] = defaultdict(_Suspect)
        for series in sorted(all_series, key=lambda series: series.seed):
            for entrant in series.entrants:
                if getattr(entrant, "timed", False) and entrant not in self._screened:
                    suspects[entrant].series.append(series)
        self._screened.update(suspects)
        while trials := self._next_trials(suspects):
            self._forget_outdated(trials)
            play(trials)
            self._seen.update(trials)
            for series, number in trials:
                for seat, entrant in enumerate(series.entrants):
                    if entrant in suspects and self._judge(entrant, suspects[entrant], series, number, seat):
                        del suspects[entrant]
        timed = [series for series in all_series if not self._screened.isdisjoint(series.entrants)]
        self._forget_outdated((series, number) for series in timed for number in range(len(series)))

    def _forget_outdated(self, matches: Iterable[Trial]) -> None:
        for series, number in matches:
            if series.records["played"][number] and (series, number) not in self._seen:
                for entrant, fault in zip(series.entrants, series.result(number).faults, strict=True):
                    stored = fault if fault and fault.startswith(GIVEN_UP) else None
                    if entrant in self._screened and stored != self.given_up.get(entrant):
                        series.records["played"][number] = False

    def _next_trials(self, suspects: dict[Entrant, _Suspect]) -> list[Trial]:
        """Matches that can be played side by side, with no suspect in two of them."""
        trials, unavailable = [], set(self.given_up)
        for entrant, suspect in suspects.items():
            if entrant in unavailable:
                continue
            for series, number in suspect.matches():
                if (series, number) not in self._seen and unavailable.isdisjoint(series.entrants):
                    trials.append((series, number))
                    unavailable.update(each for each in series.entrants if each in suspects)
                    break
        return trials

    def _judge(self, entrant: Entrant, suspect: _Suspect, series: Series, number: int, seat: int) -> bool:
        """Take a match into account, and say whether the entry is now either trusted or given up on."""
        result = series.result(number)
        fault = (result.faults[seat] or "").partition("\n")[0]
        suspect.trials += 1
        if not (hangs := _hangs(fault)):
            return bool(fault) or result.faults[1 - seat] is None or suspect.trials >= MOST_TRIALS
        suspect.hangs += hangs
        if suspect.hangs >= MOST_HANGS:
            self.given_up[entrant] = f"{GIVEN_UP}; {fault}"
        return entrant in self.given_up


def _hangs(fault: str) -> int:
    """How many hangs a forfeit counts for. The limit for loading is as long as all of them together."""
    limit = found[1] if (found := _HANG.match(fault)) else ""
    return MOST_HANGS if limit == "loading" else int(bool(limit))
