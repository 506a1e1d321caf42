"""The plots of results. Importing this loads matplotlib."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from throwdown.game.rules import Rules
from throwdown.tournament.results.charts import Chart, estimates_chart, heat_map, line_chart
from throwdown.tournament.results.figures import Figures, by_folder
from throwdown.tournament.results.intervals import Estimate
from throwdown.tournament.results.measures.by_round import Curves
from throwdown.tournament.results.tables import MOSTLY_REACHED, utility_name, utility_spec

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_POPULATION_LINES = 12


def standings_plot(rows: Sequence[Figures], runs: Sequence[Figures], key: str, title: str) -> Chart:
    """Each row's figure of that key, with a ring for each run of a folder of seeds."""
    values = {run["player"]: run[key].value for run in runs}
    rings = {folder: [values[run] for run in names] for folder, names in by_folder(values).items() if len(names) > 1}
    return estimates_chart({row["player"]: row[key] for row in rows}, title, rings)


def cross_table_plot(table: "DataFrame", rules: Rules) -> Chart:
    label, spec = f"The row's {utility_name(rules).lower()} a {rules.per}", utility_spec(rules, 0)
    return heat_map(list(table.index), list(table.columns), table.to_numpy(float), label, spec, rules.is_zero_sum)


def by_round_plot(curves: Curves, rules: Rules) -> Chart:
    """Spans of unequal width get a logarithmic axis. A line is dotted where matches have begun to end."""
    lines = {name: {(span.first + span.last) / 2: span.net for span in spans} for name, spans in curves.items()}
    solid = {name: sum(span.reached >= MOSTLY_REACHED for span in spans) for name, spans in curves.items()}
    widths = {span.last - span.first for spans in curves.values() for span in spans[:-1]}
    is_dotted = any(solid[name] < len(spans) for name, spans in curves.items())
    x_label = "Round (dotted where some matches have ended)" if is_dotted else "Round"
    return line_chart(lines, x_label, f"{utility_name(rules)} a round", log_x=len(widths) > 1, solid=solid)


def population_plot(shares: Mapping[str, np.ndarray]) -> Chart:
    """In a large field, only those who ever had the largest shares get a line of their own."""
    shown = sorted(shares, key=lambda name: -shares[name].max())[:MOST_POPULATION_LINES]
    chosen = {name: history for name, history in shares.items() if name in shown}
    if rest := [history for name, history in shares.items() if name not in shown]:
        chosen[f"The other {len(rest)}"] = np.sum(rest, axis=0)
    lines = {name: dict(enumerate(map(Estimate, history.tolist()[1:]), 1)) for name, history in chosen.items()}
    return line_chart(lines, "Generation", "Share of the population", log_x=True)  # type: ignore[arg-type]
