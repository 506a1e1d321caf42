"""Random predictors, from a wider range than any agent's bank holds."""

import math
from random import Random

from throwdown.predictors.names import STREAMS


def log_uniform(rng: Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def random_sum(rng: Random) -> str:
    """One to three recent moves, added or subtracted."""
    lags = ["t1", "m1", "t2", "m2"] if rng.random() < 0.85 else [f"{side}{lag}" for side in "tm" for lag in range(1, 9)]
    terms = set(rng.choices(lags, [3, 3] + [1] * (len(lags) - 2), k=rng.choice((1, 1, 2, 2, 3))))
    return "".join(rng.choice("+++-") + term for term in sorted(terms)).lstrip("+")


def random_context(rng: Random, side: str, longest: int = 4) -> list[str]:
    """The last few moves of one side, or of both, or now and then something less usual."""
    other = "m" if side == "t" else "t"
    length = rng.choices(range(longest + 1), (3, 4, 3, 1.5, 1.5)[: longest + 1])[0]
    own, others = ([f"{who}{lag}" for lag in range(1, 5)] for who in (side, other))
    joint = [own[0], others[0], own[1], others[1]]
    return rng.choices([own, joint, others, rng.sample(joint, 4)], (5, 4, 1.5, 1))[0][:length]


def random_table(rng: Random, side: str, relative_chance: float = 0.15) -> str:
    """A target and its context, as in `t-t1 after t1-m1`."""
    if rng.random() < relative_chance:
        anchor = rng.choice((f"{side}1", f"{side}1", "t1", "m1", random_sum(rng)))
        context = rng.sample(["t1-m1", "t1-t2", "m1-m2", "t2-m2"], rng.choice((0, 0, 0, 1, 1, 2)))
        target = side + (anchor if anchor[0] == "-" else f"+{anchor}").translate(str.maketrans("+-", "-+"))
    else:
        target, context = side, random_context(rng, side)
    return f"{target} after {','.join(context)}" if context else target


def random_predictor(rng: Random, side: str, readings: tuple[str, ...]) -> str:
    reading = rng.choice(readings)
    kind = rng.choices(("table", "repeat", "window", "echo"), (6, 2.5, 1, 0.5))[0]
    if kind == "table":
        decay = rng.choices(("", " decay 0", f" decay {1 - log_uniform(rng, 0.01, 0.5):.2f}"), (5, 1, 4))[0]
        return f"{reading} {random_table(rng, side)}{decay}"
    if kind == "repeat":
        stream = rng.choices(list(STREAMS), (3, 3, 4, 0.3, 0.3, 0.3))[0]
        return f"{reading} {side} {rng.choice(('latest', 'longest'))} {stream} {rng.choice((3, 5, 7, 14, 14))}"
    if kind == "window":
        return f"{reading} {side} window {rng.choice((2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100, 200))}"
    return f"echo {random_sum(rng)}"
