"""Two plots as SVG, which need no plotting library: curves with their intervals, and estimates side by side."""

import math
from collections.abc import Callable, Mapping, Sequence
from html import escape

from throwdown.tournament.analysis.by_round import RoundSpan
from throwdown.tournament.intervals import Estimate

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
DASHES = ("none", "6 3", "2 3")
WIDTH, HEIGHT, MARGIN, LINE = 520, 300, 56, 20
CHARACTER_WIDTH = 7.5

Scale = Callable[[float], float]


def net_by_round_plot(curves: Mapping[str, Sequence[RoundSpan]]) -> str:
    """One line a player, with its 95% interval as a band. Spans of unequal width get a logarithmic axis."""
    spans = [span for curve in curves.values() for span in curve]
    last = max((span.last for span in spans), default=1)
    if len({span.last - span.first for span in spans if span.last < last}) > 1:
        round_ticks: Sequence[float] = [*(10**power for power in range(len(str(last // 2)))), last]
        x = _log_scale(last, MARGIN, MARGIN + WIDTH)
    else:
        round_ticks = _ticks([0, last])
        x = _scale(0, round_ticks[-1], MARGIN, MARGIN + WIDTH)
    net_ticks = _ticks([0, *(end for span in spans for end in _ends(span.net))])
    y = _scale(net_ticks[0], net_ticks[-1], LINE + HEIGHT, LINE)

    parts = _x_axis(round_ticks, x, LINE + HEIGHT, "Round")
    for tick in net_ticks:
        parts += [_line(MARGIN, y(tick), MARGIN + WIDTH, y(tick)), _text(MARGIN - 6, y(tick), f"{tick:g}", "end")]
    parts.append(f'<g transform="rotate(-90)">{_text(-LINE - HEIGHT / 2, 12, "Net a round")}</g>')
    for index, (name, curve) in enumerate(curves.items()):
        colour, dashes = COLOURS[index % len(COLOURS)], DASHES[index // len(COLOURS) % len(DASHES)]
        xs = [x((span.first + span.last) / 2) for span in curve]
        lows, highs = ([y(_ends(span.net)[side]) for span in curve] for side in (0, 1))
        stroke, row = f'stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"', LINE * (index + 1.5)
        parts += [
            f'<polygon points="{_points(xs + xs[::-1], lows + highs[::-1])}" fill="{colour}" opacity="0.15"/>',
            f'<polyline points="{_points(xs, [y(span.net.value) for span in curve])}" fill="none" {stroke}/>',
            _line(MARGIN + WIDTH + 16, row, MARGIN + WIDTH + 36, row, stroke),
            _text(MARGIN + WIDTH + 42, row, name, "start"),
        ]
    width = MARGIN + WIDTH + 50 + CHARACTER_WIDTH * max(map(len, curves), default=0)
    return _svg(width, max(LINE + HEIGHT + MARGIN, LINE * (len(curves) + 2)), parts)


def estimates_plot(estimates: Mapping[str, Estimate], samples: Mapping[str, Sequence[float]], label: str) -> str:
    """One row a name: its estimate and 95% interval, over a ring for each of its samples."""
    left, bottom = 20 + CHARACTER_WIDTH * max(map(len, estimates)), LINE * (1.5 * len(estimates) + 1)
    ticks = _ticks([value for name, each in estimates.items() for value in (*_ends(each), *samples[name])])
    x = _scale(ticks[0], ticks[-1], left, left + WIDTH)
    parts = _x_axis(ticks, x, bottom, label)
    for index, (name, estimate) in enumerate(estimates.items()):
        row, (low, high) = LINE * (1.5 * index + 1.75), _ends(estimate)
        parts += [
            _text(left - 12, row, name, "end"),
            _line(x(low), row, x(high), row, f'stroke="{COLOURS[0]}" stroke-width="2"'),
            *(f'<circle cx="{x(value):.1f}" cy="{row}" r="3" fill="white" stroke="#555"/>' for value in samples[name]),
            f'<circle cx="{x(estimate.value):.1f}" cy="{row}" r="5" fill="{COLOURS[0]}"/>',
        ]
    return _svg(left + WIDTH + MARGIN, bottom + MARGIN, parts)


def _ends(estimate: Estimate) -> tuple[float, float]:
    reach = estimate.ci95 or 0.0
    return estimate.value - reach, estimate.value + reach


def _ticks(values: Sequence[float]) -> list[float]:
    """Round numbers that span the values."""
    low, high = min(values), max(values)
    if math.isclose(low, high):
        low, high = low - 1, high + 1
    power = 10 ** math.floor(math.log10((high - low) / 6))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= (high - low) / 6)
    return [step * count for count in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _scale(low: float, high: float, start: float, end: float) -> Scale:
    return lambda value: start + (end - start) * (value - low) / (high - low)


def _log_scale(high: float, start: float, end: float) -> Scale:
    return lambda value: start + (end - start) * math.log(value, high)


def _x_axis(ticks: Sequence[float], x: Scale, bottom: float, label: str) -> list[str]:
    parts = [_line(x(tick), LINE, x(tick), bottom) + _text(x(tick), bottom + 14, f"{tick:g}") for tick in ticks]
    return [*parts, _text((x(ticks[0]) + x(ticks[-1])) / 2, bottom + 38, label)]


def _line(x1: float, y1: float, x2: float, y2: float, stroke: str = 'stroke="#ddd"') -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" {stroke}/>'


def _points(xs: Sequence[float], ys: Sequence[float]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    printable = "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
    return f'<text x="{x:.1f}" y="{y + 4:.1f}" text-anchor="{anchor}">{escape(printable)}</text>'


def _svg(width: float, height: float, parts: Sequence[str]) -> str:
    size = f'width="{width:.0f}" height="{height:.0f}"'
    view = f'viewBox="0 0 {width:.0f} {height:.0f}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {view} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])
