"""Results as tables of text, which a terminal, a notebook and a paper all show alike."""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from throwdown.game.rules import Rules
from throwdown.support.numbers import decimals_for
from throwdown.support.tables import Table
from throwdown.tournament.results.measures.by_round import MOSTLY_REACHED, Curves
from throwdown.tournament.results.measures.cross_table import CrossTable
from throwdown.tournament.results.standings import matches_played
from throwdown.tournament.results.statistics import Figures
from throwdown.tournament.results.storage.settings import RANKINGS

MOST_COLUMNS = 5
"""A span with less of its rounds played is marked, since it speaks only of the matches that lasted."""

Columns = dict[str, Callable[[Figures], object]]


@functools.lru_cache(16)
def decimals(rules: Rules, usual: int) -> int:
    """For points under these rules: the usual number, and more where payoffs are small or figures are a round."""
    return (max(usual, 2) if rules.ends_by_chance else usual) + decimals_for(itertools.chain(*rules.game.payoffs))


def utility_spec(rules: Rules, usual: int) -> str:
    """The format of a utility. A net has a sign."""
    return f"{'+' * rules.is_zero_sum}z.{decimals(rules, usual)}f"


def utility_name(rules: Rules) -> str:
    return "Score" if rules.pays_both else "Net"


def heading(key: str) -> str:
    return key.replace("_", " ").capitalize()


class Headline(NamedTuple):
    """The figure that a table is ordered by."""

    key: str
    title: str
    decimals: int


def headline(records: Sequence[Figures], rules: Rules, ranking: str) -> Headline:
    """A tournament's total, or where totals would be unfair, the average that ranks it."""
    key, is_by_round = RANKINGS[ranking], rules.ends_by_chance and ranking != "league"
    if is_by_round or len(set(map(matches_played, records))) > 1:
        digits = decimals(rules, 1) + bool(is_by_round) if ranking == "score" else 2
        return Headline("average", f"{heading(key)} a {'round' if is_by_round else 'match'}", digits)
    return Headline(key, heading(key), decimals(rules, 1) if ranking == "score" else 0)


def shown(key: str, spec: str) -> Callable[[Figures], str]:
    """The column of one figure, empty where a record has none."""
    return lambda record: "" if record.get(key) is None else format(record[key], spec)


def score_columns(spec: str) -> Columns:
    """The three figures of an evaluation."""
    return {
        "Population\nreturn": shown("population_return", spec),
        "Exploitability": shown("exploitability", spec),
        "Aggregate": shown("aggregate", spec),
    }


def table_of(records: Sequence[Figures], columns: Columns) -> Table:
    """A row a record, without the columns that have nothing to show."""
    cells = {title: list(map(column, records)) for title, column in columns.items()}
    filled = {title: column for title, column in cells.items() if any(cell != "" for cell in column)}
    return Table(list(filled), list(zip(*filled.values(), strict=True)))


def leaderboard(records: Sequence[Figures], rules: Rules, ranking: str) -> Table:
    """The main figures of a tournament, or with no `ranking`, of an evaluation."""
    points = f"z.{decimals(rules, 0 if ranking else 1)}f"
    columns: Columns
    if ranking:
        first = headline(records, rules, ranking)
        columns = {
            "#": lambda record: record["rank"],
            "Player": _player,
            first.title: shown(first.key, f"z.{first.decimals}f"),
            "W-D-L": lambda record: "-".join(f"{round(record[key], 1):.10g}" for key in ("won", "drawn", "lost")),
            "Difference": lambda record: format(record["difference"].value, f"+{points}"),
            "Return": shown("population_return", points),
            "Exploit.": shown("exploitability", points),
        }
    else:
        columns = {"Player": _player, **score_columns(points), "Worst\nopponent": shown("worst_opponent", "")}
    columns |= {f"In seat\n{seat}": shown(f"return_in_seat_{seat}", points) for seat in (1, 2)}
    if not rules.is_zero_sum and len(rules.move_names) <= MOST_COLUMNS:
        columns |= {f"Chose\n{move}": shown(f"chose_{move}", ".0%") for move in rules.move_names}
    return table_of(records, columns)


def ratings_table(records: Sequence[Figures]) -> Table:
    averages = [record["nash_average"] for record in records if record["nash_average"] is not None]
    # The smallest gap sets the decimals. A published table may hold figures too long for any.
    spec = f"+z.{max(1, decimals_for(averages))}f" if max(map(abs, averages), default=0) < 1e15 else "+z.4g"
    columns: Columns = {
        "Player": _player,
        "Elo": shown("elo", ".0f"),
        "Nash\naverage": shown("nash_average", spec),
        "Share of\nthe mix": lambda record: f"{record['nash_weight']:.1%}" if record["nash_weight"] else "",
        "Share of the\npopulation": shown("population_share", ".1%"),
    }
    return table_of(records, columns)


def lettered_cross_table(table: CrossTable, rules: Rules) -> Table:
    """For a round robin of a few players: letters stand for the opponents."""
    letters, spec = [chr(ord("A") + place) for place in range(len(table))], utility_spec(rules, 0)
    rows = [
        [letter, player, *(format(row[name], spec) if name in row else "" for name in table)]
        for letter, (player, row) in zip(letters, table.items(), strict=True)
    ]
    return Table(["", f"{utility_name(rules)} a {rules.per}", *letters], rows)


def curves_table(curves: Curves, rules: Rules) -> Table:
    """A column a player, with intervals; or for many players, a row each."""
    spans, spec = max(curves.values(), key=len, default=[]), utility_spec(rules, 2)
    labels = [f"{span.first}-{span.last}" if span.last > span.first else str(span.last) for span in spans]
    few = len(curves) <= MOST_COLUMNS
    cells = [
        ["*" * (span.reached < MOSTLY_REACHED) + format(span.net if few else span.net.value, spec) for span in curve]
        + [""] * (len(labels) - len(curve))
        for curve in curves.values()
    ]
    if few:
        return Table(["Rounds", *curves], list(zip(labels, *cells, strict=True)))
    return Table(["Rounds", *labels], [[name, *row] for name, row in zip(curves, cells, strict=True)])


def _player(record: Figures) -> str:
    return record["player"] + (f" ({record['runs']} seeds)" if record.get("runs", 1) > 1 else "")
