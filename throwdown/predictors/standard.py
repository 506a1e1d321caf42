"""The banks that a config can name."""

from dataclasses import replace
from itertools import product

from throwdown.predictors.names import BankSpec, Family


def _tables(readings: str, targets: str, contexts: list[str], decay: float | None = None) -> list[str]:
    return [
        f"{reading} {target}"
        + (f" after {context}" if context else "")
        + ("" if decay is None else f" decay {decay:g}")
        for context, target, reading in product(contexts, targets.split(), readings.split())
    ]


def _sides(side: str) -> tuple[str, str]:
    return side, "m" if side == "t" else "t"


def _frequencies(side: str) -> list[str]:
    return [
        *_tables("share top first rare best", side, [""]),
        *(name for decay in (0.7, 0.9, 0.97) for name in _tables("share top rare", side, [""], decay)),
        *(f"{reading} {side} window {length}" for length in (3, 5, 10, 20, 50) for reading in ("share", "top")),
    ]


def _contexts(side: str) -> list[str]:
    a, b = _sides(side)
    short = [f"{a}1", f"{b}1", f"{a}1,{b}1", f"{a}1,{a}2"]
    longer = [f"{b}1,{b}2", f"{a}1,{b}1,{a}2", f"{a}1,{a}2,{a}3", f"{a}1,{b}1,{a}2,{b}2", f"{a}2", f"{b}2"]
    return [
        *_tables("share top first best", side, short),
        *_tables("share top", side, longer),
        *_tables("share", side, [f"{b}1,{b}2,{b}3", f"{a}1,{a}2,{a}3,{a}4", f"{a}2,{b}2", f"{a}1,{b}1,{b}2"]),
    ]


def _recent_contexts(side: str) -> list[str]:
    a, b = _sides(side)
    short = [f"{a}1", f"{b}1", f"{a}1,{b}1", f"{a}1,{a}2"]
    return [
        *_tables("share top", side, [*short, f"{a}1,{b}1,{a}2,{b}2", f"{a}1,{a}2,{a}3"], 0.85),
        *_tables("top", side, short, 0),
    ]


def _steps(side: str) -> list[str]:
    """Contexts that read the same when every move is rotated."""
    a, b = _sides(side)
    outcome, step, their_step = f"{a}1-{b}1", f"{a}1-{a}2", f"{b}1-{b}2"
    contexts = [outcome, step, f"{outcome},{step}", f"{step},{a}2-{a}3", f"{outcome},{step},{their_step}"]
    return [
        *_tables("share top", f"{a}-{a}1", ["", *contexts]),
        *_tables("share", f"{a}-{b}1", ["", their_step]),
        *_tables("share", f"{a}-{a}1", [outcome, step], 0.9),
    ]


def _repeats(side: str) -> list[str]:
    searches = ["theirs 14", "mine 14", "both 14", "theirs 4", "mine 4", "their-steps 14", "my-steps 14", "turns 14"]
    return [f"top {side} {which} {search}" for search in searches for which in ("latest", "longest")]


def _sums(*lags: str) -> list[str]:
    """Every sum of these moves, each added, subtracted or left out."""
    sums = (
        "".join(sign + lag for sign, lag in zip(signs, lags, strict=True) if sign)
        for signs in product(("", "+", "-"), repeat=len(lags))
    )
    return [f"echo {text.lstrip('+')}" for text in sums if text]


def _rhythms() -> list[str]:
    return [
        *(f"echo t{lag}" for lag in range(3, 13)),
        *(f"echo m{lag}" for lag in range(3, 7)),
        *_tables("share", "t", [f"clock{period}" for period in range(2, 8)]),
        *_tables("share", "t-t1 t-m1", [f"clock{period}" for period in range(2, 8)]),
    ]


def _large_bank() -> BankSpec:
    decays = 0.75, 0.93, 0.985, 0.9995
    groups = {"frequencies": _frequencies, "contexts": _contexts, "recent contexts": _recent_contexts}
    groups |= {"steps": _steps, "repeats": _repeats}
    families = {
        f"{whose} {group}": Family(predictors(side), decays, mirror_decays=(0.8, 0.97))
        for group, predictors in groups.items()
        for whose, side in (("their", "t"), ("my", "m"))
    }
    families |= {"sums": Family(_sums("t1", "m1", "t2", "m2"), decays), "rhythms": Family(_rhythms(), decays)}
    return BankSpec(families, mixers=(0.01, 0.04), meta_decays=(0.8, 0.995, 0.95))


def _small_bank() -> BankSpec:
    """The large bank's core, at less than half the cost."""
    families = {"sums": _sums("t1", "m1", "t2"), "rhythms": [f"echo t{lag}" for lag in range(3, 7)]}
    families["rhythms"] += _tables("share", "t t-t1", ["clock2", "clock3"])
    for whose, (a, b) in (("their", _sides("t")), ("my", _sides("m"))):
        families[f"{whose} frequencies"] = [
            *_tables("share top first rare", a, [""]),
            *_tables("share top", a, [""], 0.9),
            f"top {a} window 10",
            f"rare {a} window 3",
        ]
        families[f"{whose} contexts"] = [
            *_tables("share first", a, [f"{a}1", f"{b}1", f"{a}1,{b}1", f"{a}1,{a}2"]),
            *_tables("share top", a, [f"{a}1,{a}2,{a}3", f"{a}1,{b}1,{a}2,{b}2"]),
            *_tables("top", a, [f"{a}1", f"{a}1,{b}1"], 0.85),
            *_tables("share", f"{a}-{a}1", [f"{a}1-{b}1", f"{a}1-{a}2"]),
        ]
    searches = product("tm", ("latest", "longest"), ("theirs", "mine", "both"))
    families["repeats"] = [f"top {side} {which} {stream} 14" for side, which, stream in searches]
    mirror_decays = dict.fromkeys(("my contexts", "repeats"), (0.85, 0.98))
    panels = {name: Family(members, (0.9, 0.997), mirror_decays.get(name, ())) for name, members in families.items()}
    return BankSpec(panels, mixers=(0.03,), meta_decays=(0.85, 0.97))


def _with_dynamite(bank: BankSpec) -> BankSpec:
    contexts = ["", "tk1", "mk1", "tk1,mk1", "lead", "pace"]
    habits = [
        *_tables("share", "tk", [f"pot,armed,{context}".rstrip(",") for context in contexts]),
        *_tables("share", "tk", ["armed,tk1,tk2", "armed,mk1,mk2", "gap,armed", "clock5,clock4,pace"]),
        *_tables("share", "tk", ["pot,armed"], 0.9),
        *_tables("share", "tk", ["pot,armed"], 0.6),
        *_tables("share", "tk", ["armed"], 0.95),
        *_tables("share", "mk", ["pot", "pot,mk1"]),
        *_tables("share", "mk", ["pot"], 0.7),
    ]
    pots = Family(_tables("share", "t t-t1 t-m1 m", ["pot", "tk1,mk1"]), (0.95, 0.999))
    return replace(bank, families=bank.families | {"pots": pots}, habits=habits)


BANKS = {"small": _small_bank(), "large": _large_bank()}


def standard_bank(name: str, dynamite: bool) -> BankSpec:
    return _with_dynamite(BANKS[name]) if dynamite else BANKS[name]
