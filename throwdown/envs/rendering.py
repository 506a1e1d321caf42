"""Showing a match, as a line of text or as a picture."""

import colorsys
import functools
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from throwdown.game.rules import Rules
from throwdown.support.errors import unknown

RENDER_MODES = ["ansi", "human", "rgb_array"]
FRAMES_A_SECOND = 4
MOST_RENDERED = 16
"""Of a batch of matches."""
# Video encoders want multiples of 16.
WIDTH, HEIGHT = 384, 208
MARGIN = 16
BACKGROUND, TEXT, NO_MOVE_COLOUR = "#16181d", "#f2f2f2", "#3a3f4b"


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise unknown("render mode", str(mode), RENDER_MODES)
    return mode


def render_match(rules: Rules, state: Any, mode: str | None) -> Any:
    """What `render()` gives in this mode. `state` is the match as the first seat knows it."""
    rules = rules.from_seat(int(state.seat))
    if mode == "human":
        print(match_text(rules, state))
    if mode == "ansi":
        return match_text(rules, state)
    return match_picture(rules, state) if mode == "rgb_array" else None


def match_text(rules: Rules, state: Any) -> str:
    mine, theirs = rules.game.names, rules.game.mirrored.names
    moves = f"{mine[state.my_last]} v {theirs[state.their_last]}" if state.played else "no moves yet"
    text = f"round {state.played}: {moves}, score {state.my_score:g} to {state.their_score:g}"
    if rules.has_dynamite:
        text += f", pot {state.pot}, sticks {state.my_sticks} and {state.their_sticks}"
    return text


def match_picture(rules: Rules, state: Any) -> np.ndarray:
    """Each side's last move on a card of that move's colour, above its score.

    In a zero-sum game, the round's winner is outlined.
    """
    image = Image.new("RGB", (WIDTH, HEIGHT), BACKGROUND)
    draw, card_width = ImageDraw.Draw(image), (WIDTH - 3 * MARGIN) // 2

    def write(text: str, x: int, y: int, size: int, room: int = card_width - MARGIN) -> None:
        fitting = int(size * min(1.0, room / max(1.0, _font(size).getlength(text))))
        draw.text((x, y), text, TEXT, _font(max(1, fitting)), anchor="mm")

    write(f"round {state.played}" + f", pot {state.pot}" * rules.pot, WIDTH // 2, 22, 18, WIDTH)
    sides = (
        (MARGIN, state.my_last, state.my_score, state.my_sticks, state.last_outcome > 0),
        (2 * MARGIN + card_width, state.their_last, state.their_score, state.their_sticks, state.last_outcome < 0),
    )
    for game, (left, move, score, sticks, won) in zip((rules.game, rules.game.mirrored), sides, strict=True):
        middle, colour = left + card_width // 2, _colour(move / game.size) if state.played else NO_MOVE_COLOUR
        draw.rounded_rectangle(
            (left, 44, left + card_width, 132), 10, colour, TEXT if won and rules.is_zero_sum else None, width=4
        )
        write(_label(game.names[move], move) if state.played else "?", middle, 88, 26)
        write(f"{score:g}", middle, 158, 28)
        if rules.has_dynamite:
            write(f"sticks: {sticks}", middle, 188, 14)
    return np.array(image)


def _label(name: str, move: int) -> str:
    """The move's name, if Pillow's own font can write it."""
    return name if name.isascii() else f"move {move}"


def _colour(hue: float) -> tuple[int, ...]:
    return tuple(round(255 * part) for part in colorsys.hsv_to_rgb(hue, 0.65, 0.55))


@functools.cache
def _font(size: int) -> Any:
    return ImageFont.load_default(size)
