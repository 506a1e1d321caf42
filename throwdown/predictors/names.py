"""Predictors by name. An agent file lists its bank in these words, so a name never changes its meaning.

    share t                              their frequencies (`m`: mine; `tk`, `mk`: kinds of move)
    top t after t1,m1 decay 0.9          their commonest move after the last round's two moves, forgetting slowly
    share t-t1 after t1-t2               the step that they take, after the step that they took
    share t after m1 rewarded            the move that has paid them after my last
    rare m window 10                     my rarest move among the last ten
    top t latest both 8 classic          what they did after the latest longest repeat of both histories, up to 8 rounds
    top m longest mine 5 classic         what I did after all the longest repeats of my own
    share t similar both 0.7 within 60   what they did after the moments most like the present, in the last 60 rounds
    top t given top m after m1           what they did whenever that predictor ranked the moves as it does now
    counter m after m1                   their best reply to my commonest move there (`reply`: to all my moves there)
    echo t1+m1                           the sum of the last two moves

docs/predictors.md lists every word.
"""

import functools
import math
import re
from typing import Any

from throwdown.predictors import plan as p
from throwdown.support.errors import InputError

READINGS = {"share": p.SHARE, "top": p.TOP, "first": p.FIRST, "rare": p.RARE, "best": p.BEST}
READINGS |= {"counter": p.COUNTER, "reply": p.REPLY}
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
_STREAM = "|".join(STREAMS)
_SOURCES = (
    r"(?P<side>[tm]) window (?P<window>\d+)",
    rf"(?P<matched>[tm]) (?P<which>latest|longest) (?P<stream>{_STREAM}) (?P<cap>\d+)(?P<classic> classic)?",
    rf"(?P<weighed>[tm]) similar (?P<compared>{_STREAM}) (?P<memory>0\.\d+) within (?P<reach>\d+)",
    r"t given (?P<ranking>(?:top|best) (?!t given).+)",
    rf"(?P<target>[tm]k?)(?P<anchor>(?=[+-]){_SUM})?(?: after (?P<context>\S+))?"
    r"(?: decay (?P<decay>0(?:\.\d+)?))?(?P<rewarded> rewarded)?",
)
_NAME = re.compile(rf"echo (?P<echo>{_SUM})|(?P<reading>{'|'.join(READINGS)}) (?:{'|'.join(_SOURCES)})")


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
        index = self._claim("n_guesses", p.MAX_GUESSES - p.MAX_VOTES)
        reading = READINGS[_parse(name)["reading"] or "top"]
        self.plan["readers"][reading, self.plan["n_readers"][reading]] = index, source
        self.plan["n_readers"][reading] += 1

    def source(self, name: str) -> int:
        parts = _parse(name)
        if parts["echo"]:
            return self._source("echoes", (self._sum(parts["echo"]),))
        if parts["window"]:
            return self._source("windows", (TARGETS[parts["side"]], _within(name, parts["window"], 1, p.MAX_WINDOW)))
        if parts["stream"]:
            self._search(parts["stream"], p.CLASSIC_ROUNDS if parts["classic"] else p.EVERY_ROUND)
            row = STREAMS[parts["stream"]], _within(name, parts["cap"], 2, p.LONGEST_MATCH)
            return (
                self._source("matchers", row, width=4) + 2 * (parts["which"] == "longest") + TARGETS[parts["matched"]]
            )
        if parts["compared"]:
            search = STREAMS[parts["compared"]], float(parts["memory"]), _within(name, parts["reach"], 1, p.MAX_REACH)
            return self._source("similarities", search, width=2) + TARGETS[parts["weighed"]]
        if parts["ranking"]:
            return self._source("rank_tables", (self.source(parts["ranking"]), parts["ranking"].startswith("best")))
        key = parts["target"], parts["anchor"], parts["context"], parts["decay"], bool(parts["rewarded"])
        if key not in self._known:
            self._known[key] = self._source("tables", self._table(*key))
        return self._known[key]

    def _search(self, stream: str, rounds: int) -> None:
        if self.plan["searched"][STREAMS[stream]] not in (p.UNSEARCHED, rounds):
            raise InputError(f'a bank cannot search "{stream}" both with and without "classic"')
        self.plan["searched"][STREAMS[stream]] = rounds

    def _table(self, target: str, anchor: str | None, context: str | None, decay: str | None, rewarded: bool) -> tuple:
        terms = (
            [FACTS.get(word) or (self._sum(word), 3 * _is_step(word)) for word in context.split(",")] if context else []
        )
        self._slots += math.prod(size or 3 for _, size in terms)
        require_room("table slots", self._slots, p.MAX_SLOTS)
        # "t-t1" counts t less t1, so its anchor is the sum with the signs turned round.
        anchor_symbol = self._sum(anchor.translate(str.maketrans("+-", "-+"))) if anchor else 0
        symbols, sizes = _padded([symbol for symbol, _ in terms]), _padded([size for _, size in terms], 1)
        return TARGETS[target], anchor_symbol, symbols, sizes, (float(decay or 1),), rewarded

    def _sum(self, text: str) -> int:
        if text.lstrip("+") in LAGS:
            return LAGS[text.lstrip("+")]
        signed = re.findall(r"([+-]?)([tm]\d+)", text)
        if not re.fullmatch(_SUM, text) or any(lag not in LAGS for _, lag in signed):
            raise InputError(f'"{text[:100]}" is not a sum of recent moves')
        signed.sort(key=lambda term: term[0] == "-")
        factors = _padded([-1 if sign == "-" else 1 for sign, _ in signed])
        row = _is_step(text), _padded([LAGS[lag] for _, lag in signed]), factors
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
        require_room(counter.removeprefix("n_"), first + count, limit)
        self.plan[counter] = first + count
        return first


def _is_step(text: str) -> bool:
    return len(re.findall("[tm]", text)) == 2 and text.count("-") == 1


def _padded(values: list[int], filler: int = 0) -> tuple[int, ...]:
    require_room("terms in a context or sum", len(values), p.MAX_TERMS)
    return (*values, *[filler] * (p.MAX_TERMS - len(values)))


def _within(name: str, digits: str, low: int, high: int) -> int:
    if not low <= int(digits[:9]) <= high:
        raise InputError(f'the length in "{name[:100]}" must be from {low} to {high}')
    return int(digits)


def require_room(what: str, needed: int, limit: int) -> None:
    if needed > limit:
        raise InputError(f"a bank has room for {limit} {what}, not {needed}")
