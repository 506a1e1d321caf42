"""Every plot, as a matplotlib figure. Importing this loads matplotlib, so import it only to draw."""

import contextlib
import functools
import io
import logging
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import hsv_to_rgb, to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter

from throwdown.game.rules import Rules
from throwdown.support.files import write_whole
from throwdown.support.text import safe
from throwdown.tournament.results.measures.by_round import Curves, well_founded
from throwdown.tournament.results.seed_folders import by_folder
from throwdown.tournament.results.statistics import Estimate, Figures
from throwdown.tournament.results.tables import utility_name, utility_spec

WIDTH, HEIGHT, ROW, LETTER = 7.5, 3.8, 0.22, 0.085
"""In inches: a chart, a row of its key, and a letter's width."""
LONGEST_LABEL = 44
MOST_NUMBERED_COLUMNS = 14

# No two share a hue, and all show on white and on black. The first four are Okabe and Ito's, for colour-blind readers;
# later lines differ by their dashes too.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#d4c100", "#22ccdd", "#8f4bff", "#8c8c8c")
_DASHES = ("solid", "dashed", "dotted")
# Without dates and random ids, the same chart is the same file. Text in an SVG stays text.
_FILE_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "throwdown", "pdf.fonttype": 42}
_UNDATED = {"svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]), "pdf": {"CreationDate": None}}


class Chart(Figure):
    """A figure that a notebook shows by itself, with no need for pyplot."""

    def _repr_png_(self) -> bytes:
        return chart_bytes(self, "png")


def line_chart(
    lines: Mapping[str, Mapping[float, Estimate]],
    x_label: str,
    y_label: str,
    log_x: bool = False,
    keyed: bool = True,
) -> Chart:
    """One line a name, through its estimate at each x, with the 95% intervals as a band."""
    labels = _labels(lines)
    key_columns = max(1, min(4, 96 // (8 + max(map(len, labels), default=0))))
    height = HEIGHT + ROW * -(-len(lines) // key_columns) * keyed
    # Fitted margins would have the chart drawn twice, and every report has one of these.
    axes = _axes(height, fitted=False)
    axes.figure.subplots_adjust(1.2 / WIDTH, 1 - (HEIGHT - 0.65) / height, 1 - 0.3 / WIDTH, 1 - 0.3 / height)
    drawn, values, reaches = [], [], []
    for line, (colour, dash) in zip(lines.values(), line_styles(len(lines)), strict=True):
        x, (value, reach) = list(line), _values_and_reaches(line.values())
        drawn += axes.plot(x, value, color=colour, linestyle=dash, marker="o" if len(x) == 1 else "")
        if reach.any():
            axes.fill_between(x, value - reach, value + reach, color=colour, alpha=0.15, linewidth=0)
        values += value.tolist()
        reaches += reach.tolist()
    if log_x:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if axes.get_xlim()[1] < 300 else (1,)))
        axes.xaxis.set_minor_locator(NullLocator())
    else:
        # Steps run to the millions, and more labels of that length would overlap.
        axes.locator_params(axis="x", nbins=5)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axes.set_xlabel(safe(x_label), parse_math=False)
    axes.set_ylabel(safe(y_label), parse_math=False)
    if values:
        axes.set_ylim(_limits(np.array(values), np.array(reaches)))
    if values and keyed:
        key = axes.figure.legend(drawn, labels, loc="lower center", ncols=key_columns, frameon=False)
        for text in key.get_texts():
            text.set_parse_math(False)
    return _chart_of(axes)


def estimates_chart(
    estimates: Mapping[str, Estimate], label: str, samples: Mapping[str, Sequence[float]] | None = None
) -> Chart:
    """One row a name: its estimate and 95% interval, over a ring for each of its samples."""
    axes, rows = _axes(1 + 1.5 * ROW * len(estimates)), range(len(estimates))
    values, reaches = _values_and_reaches(estimates.values())
    axes.errorbar(values, rows, xerr=reaches, fmt="o", color=_COLOURS[0])
    rings = [(value, row) for row, name in enumerate(estimates) for value in (samples or {}).get(name, ())]
    if rings:
        axes.plot(*zip(*rings, strict=True), "o", color="#555555", markerfacecolor="none", markersize=4)
    axes.set_yticks(rows, _labels(estimates), parse_math=False)
    axes.set_ylim(len(estimates) - 0.5, -0.5)
    axes.set_xlabel(safe(label), parse_math=False)
    return _chart_of(axes)


def bar_panels(panels: Mapping[str, tuple[Mapping[str, Estimate], float | None]]) -> Chart:
    """By title: each bar's estimate, and where a line marks a value to compare them with."""
    heights = [ROW * len(bars) + 0.3 for bars, _ in panels.values()]
    chart = Chart((WIDTH, sum(heights) + 0.7 * len(panels)), layout="constrained")
    column = chart.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (title, (bars, mark)) in zip(column, panels.items(), strict=True):
        values, reaches = _values_and_reaches(bars.values())
        axes.barh(range(len(bars)), values, xerr=reaches, color=_COLOURS[0], tick_label=_labels(bars))
        axes.invert_yaxis()
        axes.set_title(title.partition("; the line")[0] if mark is None else title, loc="left", fontsize="medium")
        axes.spines[["top", "right"]].set_visible(False)
        if mark is not None:
            axes.axvline(mark, color=_COLOURS[1], linestyle="dashed")
    return chart


def heat_map(
    rows: Sequence[str], columns: Sequence[str], values: np.ndarray, label: str, spec: str, centred: bool
) -> Chart:
    """A table as colours, which with `centred` part at zero. Cells show their values by `spec` where there is room."""
    labels = _labels(columns)
    height = min(20, 1 + 0.06 * max(map(len, labels)) + 1.7 * ROW * len(rows))
    largest, is_numbered = np.nanmax(np.abs(values)) or 1, len(columns) <= MOST_NUMBERED_COLUMNS
    cell = LETTER * len(format(-largest, spec)) + 0.1 if is_numbered else ROW
    axes = _axes(height, width=min(24, max(WIDTH, 1.5 + LETTER * max(map(len, _labels(rows))) + cell * len(columns))))
    low, high = (-largest, largest) if centred else (None, None)
    image = axes.imshow(values, "RdBu" if centred else "Blues", aspect="auto", vmin=low, vmax=high)
    axes.figure.colorbar(image, label=label)
    axes.grid(False)
    axes.set_xticks(range(len(columns)), labels, rotation=45, ha="right", rotation_mode="anchor", parse_math=False)
    axes.set_yticks(range(len(rows)), _labels(rows), parse_math=False)
    for row, column in np.argwhere(~np.isnan(values)) if is_numbered else []:
        value = values[row, column]
        ink = "white" if sum(image.cmap(image.norm(value))[:3]) < 1.5 else "black"
        axes.text(column, row, format(value, spec), color=ink, ha="center", va="center", fontsize="small")
    return _chart_of(axes)


def line_styles(count: int) -> list[tuple[str, str]]:
    """A colour and a dash for each of so many lines, no two alike."""
    if count <= len(_COLOURS):
        return [(colour, _DASHES[place // 4]) for place, colour in enumerate(_COLOURS[:count])]
    wheel = (to_hex(tuple(hsv_to_rgb((place / count, 0.9, (0.9, 0.55)[place % 2])))) for place in range(count))
    return [(colour, _DASHES[place % len(_DASHES)]) for place, colour in enumerate(wheel)]


def chart_bytes(chart: Figure, kind: str) -> bytes:
    """The chart as `svg`, `png` or `pdf`."""
    with io.BytesIO() as file, matplotlib.rc_context(_FILE_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        # Whoever opens an SVG draws its text with their own fonts.
        if kind != "svg":
            _find_fonts(chart)
        chart.savefig(file, format=kind, dpi=130, metadata=_UNDATED.get(kind))
        return file.getvalue()


def inline_svg(chart: Figure) -> str:
    """The chart as an element of a page."""
    return "<svg" + chart_bytes(chart, "svg").decode().partition("<svg")[2]


def save_chart(chart: Figure, path: Path) -> None:
    """In the format that the file's name ends in."""
    write_whole(path, chart_bytes(chart, path.suffix[1:].lower()))


def _find_fonts(chart: Figure) -> None:
    """Have installed fonts supply the letters that matplotlib's own lacks, such as Japanese."""
    boxes = set()
    for text in chart.findobj(Text):
        if not text.get_text().isascii():
            own = font_manager.get_font(font_manager.findfont(text.get_fontproperties()))
            lacking = {letter: _font_with(letter) for letter in text.get_text() if not own.get_char_index(ord(letter))}
            text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *filter(None, lacking.values())])))
            boxes |= {letter for letter, font in lacking.items() if not font and letter != "\n"}
    if boxes:
        logging.getLogger("throwdown").warning(
            f"No installed font has {''.join(sorted(boxes)[:10])}, so the chart shows boxes. Install one, such as "
            "Debian's fonts-noto, or save the chart as SVG."
        )


@functools.cache
def _font_with(letter: str) -> str:
    """Its family, or `""`. The system is asked, since matplotlib's own list misses fonts that were installed later."""
    for file in _system_fonts():
        # Not every font opens: those of coloured emoji do not.
        with contextlib.suppress(OSError, RuntimeError):
            if (font := font_manager.get_font(file)).get_char_index(ord(letter)):
                if all(known.fname != file for known in font_manager.fontManager.ttflist):
                    font_manager.fontManager.addfont(file)
                return font.family_name
    return ""


@functools.cache
def _system_fonts() -> list[str]:
    return sorted(font_manager.findSystemFonts(), key=lambda file: ("regular" not in file.lower(), file))


def _axes(height: float, width: float = WIDTH, fitted: bool = True) -> Axes:
    axes = Chart((width, height), layout="constrained" if fitted else None).add_subplot(axisbelow=True)
    axes.grid(color="#e4e4e4")
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _chart_of(axes: Axes) -> Chart:
    assert isinstance(axes.figure, Chart)
    return axes.figure


def _values_and_reaches(estimates: Iterable[Estimate]) -> tuple[np.ndarray, np.ndarray]:
    values, reaches = np.reshape([(each.value, each.ci95 or 0.0) for each in estimates], (-1, 2)).T
    return values, reaches


def _limits(values: np.ndarray, reaches: np.ndarray) -> tuple[float, float]:
    """The lines set the scale. Bands widen it only a little, since one from two samples can be ten times as tall."""
    known = np.isfinite(values)
    values, reaches = (values[known], reaches[known]) if known.any() else (np.zeros(1), np.zeros(1))
    spread = np.ptp(values) or np.abs(values).max() or 1.0
    reaches = reaches.clip(0, spread / 4) + spread / 20
    return (values - reaches).min(), (values + reaches).max()


def _labels(names: Iterable[str]) -> list[str]:
    """Long names lose their middle, since it is their ends that tell them apart. Failing that, they are numbered."""
    half = LONGEST_LABEL // 2
    short = [name if len(name) <= LONGEST_LABEL else f"{name[: half - 1]}…{name[-half:]}" for name in map(safe, names)]
    return short if len(set(short)) == len(short) else [f"{place}. {name}" for place, name in enumerate(short, 1)]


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


def cooperation_plot(table: "DataFrame") -> Chart:
    label = "How often the row cooperated"
    return heat_map(list(table.index), list(table.columns), table.to_numpy(float), label, ".0%", False)


def by_round_plot(curves: Curves, rules: Rules, keyed: bool = True) -> Chart:
    """Spans of unequal width get a logarithmic axis. A line stops where too few matches went on."""
    curves = well_founded(curves, rules)
    lines = {name: {(span.first + span.last) / 2: span.net for span in spans} for name, spans in curves.items()}
    widths = {span.last - span.first for spans in curves.values() for span in spans[:-1]}
    return line_chart(lines, "Round", f"{utility_name(rules)} a round", log_x=len(widths) > 1, keyed=keyed)


def population_plot(shares: Mapping[str, np.ndarray]) -> Chart:
    """In a large field, only those who ever had the largest shares get a line of their own."""
    shown = sorted(shares, key=lambda name: -shares[name].max())[:MOST_POPULATION_LINES]
    chosen = {name: history for name, history in shares.items() if name in shown}
    if rest := [history for name, history in shares.items() if name not in shown]:
        chosen[f"The other {len(rest)}"] = np.sum(rest, axis=0)
    lines = {name: dict(enumerate(map(Estimate, history.tolist()[1:]), 1)) for name, history in chosen.items()}
    return line_chart(lines, "Generation", "Share of the population", log_x=True)  # type: ignore[arg-type]
