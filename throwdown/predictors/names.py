"""Predictors by name. An agent file lists its bank in these words, so a name never changes its meaning.

    share t                        their frequencies          (`m`: mine; `tk`, `mk`: kinds of move)
    top t after t1,m1 decay 0.9    their commonest move after the last round's two moves, forgetting slowly
    share t-t1 after t1-t2         the step that they take, after the step that they took
    rare m window 10               my rarest move among the last ten
    top t latest both 8            what they did after the latest longest repeat of both histories, up to 8 rounds
    top m longest mine 5           what I did after all the longest repeats of my own
    echo t1+m1                     the sum of the last two moves

docs/agent.md lists every word.
"""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from throwdown.predictors import plan as p
from throwdown.support.errors import InputError

READINGS = {"share": p.SHARE, "top": p.TOP, "first": p.FIRST, "rare": p.RARE, "best": p.BEST}
TARGETS = {"t": p.THEIR_MOVE, "m": p.MY_MOVE, "tk": p.THEIR_KIND, "mk": p.MY_KIND}
STREAMS = {
    "theirs": p.THEIRS,
    "mine": p.MINE,
    "both": p.BOTH,
    "their-steps": p.THEIR_STEPS,
    "my-steps": p.MY_STEPS,
    "turns": p.TURNS,
}
LAGS = {
    f"{side}{lag + 1}": first + lag for side, first in (("t", p.THEIR_LAGS), ("m", p.MY_LAGS)) for lag in range(p.LAGS)
}
# The other things that a context can hold: each one's symbol, and how many values it takes.
FACTS = {
    **{f"clock{period}": (p.CLOCKS + period - 2, period) for period in range(2, p.LONGEST_CLOCK + 1)},
    "pot": (p.POT, 6),
    "armed": (p.ARMED, 4),
    "lead": (p.LEAD, 2),
    "pace": (p.PACE, 2),
    "gap": (p.GAP, 24),
    "tk1": (p.THEIR_KIND_1, 3),
    "tk2": (p.THEIR_KIND_2, 3),
    "mk1": (p.MY_KIND_1, 3),
    "mk2": (p.MY_KIND_2, 3),
}

_SUM = r"(?:[+-]?[tm]\d+)+"
_NAME = re.compile(
    rf"echo (?P<echo>{_SUM})"
    rf"|(?P<reading>{'|'.join(READINGS)}) (?:"
    rf"(?P<side>[tm]) (?:window (?P<window>\d+)|(?P<which>latest|longest) (?P<stream>{'|'.join(STREAMS)}) (?P<cap>\d+))"
    rf"|(?P<target>[tm]k?)(?P<anchor>(?=[+-]){_SUM})?(?: after (?P<context>\S+))?(?: decay (?P<decay>0(?:\.\d+)?))?)"
)


@dataclass(frozen=True)
class Family:
    """Predictors that compete for one vote at each decay."""

    predictors: Sequence[str]
    decays: Sequence[float]
    mirror_decays: Sequence[float] = ()
    """Further votes, on my own next move: what an opponent with these predictors would expect."""


@dataclass(frozen=True)
class BankSpec:
    families: dict[str, Family]
    mixers: Sequence[float] = ()
    """The learning rate of each mixer."""
    meta_decays: Sequence[float] = ()
    """One more panel each, whose members are all the votes before."""
    habits: Sequence[str] = ()
    """Tables of kinds of move, for Dynamite, which the agent reads directly."""

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "BankSpec":
        families = {name: Family(**family) for name, family in data["families"].items()}
        return cls(families, data["mixers"], data["meta_decays"], data["habits"])

    @property
    def n_votes(self) -> int:
        panels = sum(len(family.decays) + len(family.mirror_decays) for family in self.families.values())
        return len(self.mixers) + panels + len(self.meta_decays)


@functools.lru_cache(maxsize=4096)
def _parse(name: str) -> dict[str, Any]:
    if not (parts := _NAME.fullmatch(name)):
        raise InputError(f'"{name[:100]}" is not a predictor')
    return parts.groupdict()


class GuessPlanner:
    """Fills a `GuessPlan`. Predictors that count the same thing share one source."""

    def __init__(self, plan: Any) -> None:
        self.plan = plan
        self._known: dict[tuple, int] = {}
        self._slots = 0

    def add_guess(self, name: str) -> None:
        source = self.source(name)
        index = self._claim("n_guesses", p.MAX_GUESSES - p.MAX_PANELS - p.MAX_MIXERS)
        self.plan["guess_source"][index] = source
        self.plan["guess_reading"][index] = READINGS[_parse(name)["reading"] or "top"]

    def source(self, name: str) -> int:
        parts = _parse(name)
        if parts["echo"]:
            return self._source("echoes", (self._sum(parts["echo"]),))
        if parts["window"]:
            return self._source("windows", (TARGETS[parts["side"]], _within(name, parts["window"], 1, p.MAX_WINDOW)))
        if parts["stream"]:
            self.plan["searched"][STREAMS[parts["stream"]]] = True
            row = STREAMS[parts["stream"]], _within(name, parts["cap"], 2, p.LONGEST_MATCH)
            return self._source("matchers", row, width=4) + 2 * (parts["which"] == "longest") + TARGETS[parts["side"]]
        key = parts["target"], parts["anchor"], parts["context"], parts["decay"]
        if key not in self._known:
            self._known[key] = self._source("tables", self._table(*key))
        return self._known[key]

    def _table(self, target: str, anchor: str | None, context: str | None, decay: str | None) -> tuple:
        terms, place_values, size = [], [], 1
        for word in context.split(",") if context else ():
            symbol, values = FACTS.get(word) or (self._sum(word), 3)
            terms.append(symbol)
            place_values.append(size)
            size *= values
        first_slot, self._slots = self._slots, self._slots + size
        _require_room("table slots", self._slots, p.MAX_SLOTS)
        # "t-t1" counts t less t1, so its anchor is the sum with the signs turned round.
        anchor_symbol = self._sum(anchor.translate(str.maketrans("+-", "-+"))) if anchor else 0
        return TARGETS[target], anchor_symbol, first_slot, _padded(terms), _padded(place_values), (float(decay or 1),)

    def _sum(self, text: str) -> int:
        if text.lstrip("+") in LAGS:
            return LAGS[text.lstrip("+")]
        signed = re.findall(r"([+-]?)([tm]\d+)", text)
        if not re.fullmatch(_SUM, text) or any(lag not in LAGS for _, lag in signed):
            raise InputError(f'"{text[:100]}" is not a sum of recent moves')
        row = _padded([LAGS[lag] for _, lag in signed]), _padded([2 if sign == "-" else 1 for sign, _ in signed])
        if row not in self._known:
            self._known[row] = p.FIRST_SUM + self._append("sums", row)
        return self._known[row]

    def _source(self, kind: str, row: tuple, width: int = 1) -> int:
        if (kind, row) not in self._known:
            self._known[kind, row] = self._claim("n_sources", p.MAX_SOURCES, width)
            self._append(kind, (self._known[kind, row], *row))
        return self._known[kind, row]

    def _append(self, kind: str, row: tuple) -> int:
        rows = self.plan[kind]
        index = self._claim(f"n_{kind}", len(rows))
        rows[index] = row
        return index

    def _claim(self, counter: str, limit: int, count: int = 1) -> int:
        first = int(self.plan[counter])
        _require_room(counter.removeprefix("n_"), first + count, limit)
        self.plan[counter] = first + count
        return first


def plan_bank(spec: BankSpec, plan: Any) -> None:
    """Fill a zeroed `BankPlan`."""
    planner, panels = GuessPlanner(plan["guesses"]), []
    for family in spec.families.values():
        first = int(plan.guesses.n_guesses)
        for name in family.predictors:
            planner.add_guess(name)
        panels += [(first, len(family.predictors), p.THEIR_MOVE, decay) for decay in family.decays]
        panels += [(first, len(family.predictors), p.MY_MOVE, decay) for decay in family.mirror_decays]
    earlier_votes = len(spec.mixers) + len(panels)
    panels += [(int(plan.guesses.n_guesses), earlier_votes, p.THEIR_MOVE, decay) for decay in spec.meta_decays]
    _require_room("panels", len(panels), p.MAX_PANELS)
    _require_room("scores", sum(count for _, count, _, _ in panels), p.MAX_SCORES)
    _require_room("mixers", len(spec.mixers), p.MAX_MIXERS)
    _require_room("habits", len(spec.habits), p.MAX_HABITS)
    if not all(count > 0 and 0 <= decay <= 1 for _, count, _, decay in panels):
        raise InputError("every family of a bank needs predictors, and decays from 0 to 1")

    plan.n_panels, plan.n_mixers, plan.n_habits = len(panels), len(spec.mixers), len(spec.habits)
    plan.mixer_rates[: len(spec.mixers)] = spec.mixers
    first_score = 0
    for index, (first, count, target, decay) in enumerate(panels):
        plan.panels[index] = first, count, first_score, target, decay
        first_score += count
    for index, name in enumerate(spec.habits):
        plan.habit_source[index] = planner.source(name)


def _padded(values: list[int]) -> tuple[int, ...]:
    _require_room("terms in a context or sum", len(values), p.MAX_TERMS)
    return (*values, *[0] * (p.MAX_TERMS - len(values)))


def _within(name: str, digits: str, low: int, high: int) -> int:
    if not low <= int(digits[:9]) <= high:
        raise InputError(f'the length in "{name[:100]}" must be from {low} to {high}')
    return int(digits)


def _require_room(what: str, needed: int, limit: int) -> None:
    if needed > limit:
        raise InputError(f"a bank has room for {limit} {what}, not {needed}")
