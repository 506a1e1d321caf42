"""The banks that a config can name."""

import functools
from dataclasses import replace
from itertools import product
from pathlib import Path

import safetensors.numpy

from throwdown.predictors.spec import AttentionFamily, BankSpec, Families, PooledFamily, PredictorFamily

ATTENTION_FILE = Path(__file__).with_name("attention.safetensors")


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
    families: Families = {
        f"{whose} {group}": PredictorFamily(predictors(side), decays, mirror_decays=(0.8, 0.97))
        for group, predictors in groups.items()
        for whose, side in (("their", "t"), ("my", "m"))
    }
    families |= {
        "sums": PredictorFamily(_sums("t1", "m1", "t2", "m2"), decays),
        "rhythms": PredictorFamily(_rhythms(), decays),
    }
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
    panels: Families = {
        name: PredictorFamily(members, (0.9, 0.997), mirror_decays.get(name, ())) for name, members in families.items()
    }
    return BankSpec(panels, mixers=(0.03,), meta_decays=(0.85, 0.97))


def _classic_only(names: list[str]) -> list[str]:
    """History matchers that leave out dynamite and water, in place of those that take them for a classic move."""
    return [f"{name} classic" if " latest " in name or " longest " in name else name for name in names]


MY_CONTEXTS = ["m1", "t1", "m1,t1", "m1,m2", "m1,m2,m3", "m1,t1,m2", "m1,t1,m2,t2", "t1,t2"]
THEIR_CONTEXTS = [context.translate(str.maketrans("tm", "mt")) for context in MY_CONTEXTS]
HISTORIES = "theirs", "mine", "both"


def _models_of_me() -> dict[str, list[str]]:
    """Variants of the commonest ways to predict an opponent. The nearer one is to theirs, the more it wins."""
    windows = 2, 4, 6, 7, 8, 12, 15, 20, 30, 50, 100, 200
    return {
        "my decayed contexts": [
            name for decay in (0.5, 0.7, 0.93, 0.98) for name in _tables("top best", "m", MY_CONTEXTS, decay)
        ],
        "my windows": [
            *(f"{reading} m window {length}" for length in windows for reading in ("top", "best", "rare")),
            *(name for decay in (0.5, 0.8, 0.95, 0.99) for name in _tables("top best", "m", [""], decay)),
            *(f"top m {how} {past} {cap}" for how in ("latest", "longest") for past in HISTORIES for cap in (3, 5, 7)),
            *_tables("first best rare", "m", [*MY_CONTEXTS, "m1,m2,m3,m4", "t1,t2,t3"]),
        ],
        "my rankings": [
            *(f"top t given {name}" for name in _tables("top best", "m", ["", *MY_CONTEXTS])),
            *(f"top t given top m window {length}" for length in (2, 3, 4, 5, 10, 20, 50)),
            *(f"top t given top m longest {past} 14" for past in HISTORIES),
            *(f"top t given {name}" for name in _tables("top", "t", ["", "t1", "m1", "t1,m1", "t1,t2"])),
        ],
    }


def _similar_moments(side: str) -> list[str]:
    searches = [f"{stream} 0.7 within 500" for stream in (*HISTORIES, "turns")]
    searches += ["theirs 0.9 within 500", "their-steps 0.7 within 60", "both 0.9 within 60", "both 0.5 within 30"]
    return [f"share {side} similar {search}" for search in searches]


def _rewards(side: str, decay: float) -> list[str]:
    """What has paid, as a player who learns by reinforcement would see it."""
    a, b = _sides(side)
    tables = _tables("share", a, ["", "t1", "m1", "t1,m1"], decay) + _tables("share", f"{a}-{b}1", [""], decay)
    return [f"{name} rewarded" for name in tables + _tables("share", f"{a}-{a}1", ["", "t1-m1"], decay)]


def _selectors() -> Families:
    """Imitations of opponents that keep many strategies and follow whichever have lately paid."""
    repeats = [f" latest {past} {cap}" for past in HISTORIES for cap in (4, 14)]
    repeats += ["", " decay 0.9", " window 5", " window 1"]
    contexts = [f" after {each}" for each in ("t1", "m1", "t1,m1", "t1,t2", "m1,m2", "t1,m1,t2,m2")]
    contexts += [f"{each} decay 0.85" for each in contexts]
    by_repeats, by_contexts = ([f"top {side}{each}" for side in "tm" for each in pool] for pool in (repeats, contexts))
    return {
        "repeat leaders": PooledFamily("leader", by_repeats, (0.8, 0.95, 0.995)),
        "context leaders": PooledFamily("leader", by_contexts, (0.85, 0.98)),
        "leaders": PooledFamily("leader", rates=(0.6, 0.8, 0.92, 0.98, 0.999), guesses_from="repeat leaders"),
        "credit": PooledFamily("credit", rates=(0.8, 0.92, 0.98, 0.999), guesses_from="repeat leaders"),
        "second level": PooledFamily("credit", rates=(0.9, 0.98, 0.999), votes_from="repeat leaders"),
    }


def strategy_predictors() -> list[str]:
    """What strong bots commonly make their strategies of, from both seats. Attention's weights are fitted to these."""
    names = []
    for side, contexts in (("m", MY_CONTEXTS), ("t", THEIR_CONTEXTS)):
        other = _sides(side)[1]
        searches = [f"latest {past} {cap}" for past in HISTORIES for cap in (3, 4, 7, 14)]
        searches += [f"longest {past} {cap}" for past in HISTORIES for cap in (4, 14)]
        searches += [f"latest {past} 14" for past in ("their-steps", "my-steps", "turns")]
        names += [f"top {side} {search}" for search in searches]
        names += [f"top {side} window {length}" for length in (1, 2, 3, 5, 10, 20, 50, 100)]
        names += [name for decay in (None, 0.7, 0.9, 0.97) for name in _tables("top", side, [""], decay)]
        names += [*_tables("top", side, contexts), *_tables("top", side, contexts, 0.85)]
        names += [*_tables("top", side, contexts[:4], 0), *_tables("best", side, ["", *contexts[:3]])]
        names += _tables("top", f"{side}-{side}1", ["", f"{side}1-{other}1", f"{side}1-{side}2"])
    return names


def _attention() -> AttentionFamily:
    weights = safetensors.numpy.load_file(ATTENTION_FILE)
    return AttentionFamily(strategy_predictors(), *(weights[name].tolist() for name in ("weights", "biases")))


def _plain_habits() -> Families:
    """Votes that need no fitting, for short matches and faint habits, such as people's."""
    outcome, step = "t1-m1", "t1-t2"
    steps = [step, f"{outcome},{step}", f"{step},t2-t3", f"{outcome},{step},m1-m2", f"{outcome},t2-m2"]
    families: Families = {}
    for span, decay in (("recent", 0.8), ("lasting", 0.97)):
        habits = {
            "moves": _tables("share", "t", [""], decay),
            "moves of mine": _tables("share", "m", [""], decay),
            "steps": _tables("share", "t-t1", [""], decay),
            "answers": _tables("share", "t-m1", [""], decay),
            "steps by outcome": _tables("share", "t-t1", [outcome], decay),
            "runs of steps": _tables("share", "t-t1", steps, decay),
            "runs of moves": _tables("share", "t", ["t1", "t1,t2", "t1,m1", "t1,t2,t3", "t1,m1,t2,m2"], decay),
            "rewards": _rewards("t", decay),
        }
        families |= {f"{span} {habit}": PooledFamily("mean", names) for habit, names in habits.items()}
    moments = _similar_moments("t")
    return families | {
        "distant moments": PooledFamily("mean", moments[:5]),
        "near moments": PooledFamily("mean", moments[5:]),
    }


def _full_bank() -> BankSpec:
    """The large bank's predictors, many variants of them, and the other ways of pooling."""
    decays, two_decays = (0.8, 0.95, 0.999), (0.9, 0.998)
    groups = {"frequencies": _frequencies, "contexts": _contexts, "recent contexts": _recent_contexts}
    groups |= {"steps": _steps, "repeats": _repeats}
    families: Families = {f"my {group}": PredictorFamily(of("m"), decays, (0.8, 0.97)) for group, of in groups.items()}
    families["my similar moments"] = PredictorFamily(_similar_moments("m"), two_decays)
    families |= {name: PredictorFamily(members, two_decays) for name, members in _models_of_me().items()}
    families["my mixer"] = PooledFamily("mixer", rates=(0.02,), guesses_from="my frequencies")
    families |= {f"their {group}": PredictorFamily(of("t"), decays, (0.9,)) for group, of in groups.items()}
    decayed = [name for decay in (0.7, 0.95) for name in _tables("share top rare", "t", THEIR_CONTEXTS, decay)]
    rewards = [name for side in "tm" for decay in (0.8, 0.97) for name in _rewards(side, decay)]
    families |= {
        "their similar moments": PredictorFamily(_similar_moments("t"), two_decays),
        "their decayed contexts": PredictorFamily(decayed, two_decays),
        "their mixer": PooledFamily("mixer", rates=(0.025,), guesses_from="their frequencies"),
        "rewards": PredictorFamily(rewards, two_decays),
        "sums": PredictorFamily(_sums("t1", "m1", "t2", "m2"), decays),
        "rhythms": PredictorFamily(_rhythms(), decays),
        "mixer": PooledFamily("mixer", rates=(0.008, 0.03), guesses_from="my frequencies"),
    }
    families |= _plain_habits() | _selectors() | {"strategies": _attention()}
    families["selector mixer"] = PooledFamily("mixer", rates=(0.03,), votes_from="repeat leaders")
    families["vote mixer"] = PooledFamily("mixer", rates=(0.03,), votes_from="my frequencies")
    return BankSpec(families, meta_decays=(0.8, 0.995, 0.95))


def _any_table_bank() -> BankSpec:
    """For an agent that plays any table. It has no sums of moves and no `first`, which hang on the moves' order."""
    decays, two_decays, short = (0.8, 0.95, 0.998), (0.9, 0.997), MY_CONTEXTS[:4]
    searches = [
        f"{how} {past} {cap}" for past in HISTORIES for how, cap in (("latest", 4), ("latest", 14), ("longest", 14))
    ]
    searches += [f"latest {past} 14" for past in ("their-steps", "my-steps", "turns")]
    moments = ["similar theirs 0.7 within 300", "similar both 0.7 within 300", "similar turns 0.7 within 100"]
    windows = 1, 2, 3, 5, 7, 10, 20, 50, 100
    rankings = ["", " window 5", " window 10", " window 20", *(f" after {context}" for context in short)]
    groups = {
        "their frequencies": [
            *_tables("share top rare", "t", [""]),
            *(name for decay in (0.7, 0.9, 0.97) for name in _tables("share top rare counter", "t", [""], decay)),
            *(f"{reading} t window {length}" for length in windows for reading in ("top", "counter")),
            *(f"echo t{lag}" for lag in range(2, 9)),
            *_tables("share", "t", [f"clock{period}" for period in range(2, 8)]),
        ],
        "their contexts": [
            *_tables("share top", "t", [*THEIR_CONTEXTS, "t2", "t1,t2,t3,t4"]),
            *_tables("share top", "t", THEIR_CONTEXTS[:4], 0.85),
            *_tables("counter", "t", THEIR_CONTEXTS[:4]),
            *_steps("t"),
        ],
        "their repeats": [
            *(f"{reading} t {search}" for search in searches for reading in ("top", "counter")),
            *(f"share t {moment}" for moment in moments),
        ],
        "my frequencies": [
            *(
                name
                for decay in (None, 0.7, 0.9, 0.97)
                for name in _tables("share counter reply rare", "m", [""], decay)
            ),
            *(f"{reading} m window {length}" for length in windows for reading in ("counter", "reply")),
            *(f"echo m{lag}" for lag in range(1, 5)),
        ],
        "my contexts": [
            *_tables("share counter reply", "m", MY_CONTEXTS),
            *(name for decay in (0.85, 0.95) for name in _tables("counter reply", "m", short, decay)),
            *_tables("counter", "m", short, 0),
            *_tables("counter", "m-m1", ["", "m1-t1", "m1-m2"]),
        ],
        "my rankings": [f"{reading} t given top m{each}" for each in rankings for reading in ("share", "top")],
        "my repeats": [
            *(f"{reading} m {search}" for search in searches for reading in ("top", "counter")),
            *(f"reply m {moment}" for moment in moments),
        ],
    }
    families: Families = {
        name: PredictorFamily(each, decays, (0.9,) * name.startswith("my")) for name, each in groups.items()
    }
    families["rewards"] = PredictorFamily(_rewards("t", 0.9), two_decays)
    families["mixer"] = PooledFamily("mixer", rates=(0.008, 0.03), guesses_from="their frequencies")
    habits = [["share t decay 0.9"], ["share t-t1 decay 0.97"], ["share t-t1 after t1-m1"], ["share t-m1 decay 0.97"]]
    habits += [["echo t1"], ["counter m window 1"], _tables("share", "t", THEIR_CONTEXTS[:4])]
    habits += [_tables("share", "t", [""]), _tables("reply", "m", short, 0.95)]
    families |= {f"habit {number}": PooledFamily("mean", names) for number, names in enumerate(habits, 1)}
    families |= _selectors()
    families["vote mixer"] = PooledFamily("mixer", rates=(0.03,), votes_from="their frequencies")
    return BankSpec(families, meta_decays=(0.8, 0.995, 0.95))


def _without_stale_moves(bank: BankSpec) -> BankSpec:
    fixed = {
        name: replace(each, predictors=_classic_only(list(each.predictors))) for name, each in bank.families.items()
    }
    return replace(bank, families=fixed)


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
    pots = PredictorFamily(_tables("share", "t t-t1 t-m1 m", ["pot", "tk1,mk1"]), (0.95, 0.999))
    return replace(bank, families=bank.families | {"pots": pots}, habits=habits)


BANKS = {
    "small": _small_bank,
    "small-classic": _small_bank,
    "large": _large_bank,
    "large-classic": _large_bank,
    "full": _full_bank,
    "any": _any_table_bank,
}
"""Stored configs have the names with `-classic`, from when a plain bank took dynamite for a stale move."""


@functools.cache
def standard_bank(name: str, dynamite: bool) -> BankSpec:
    bank = _without_stale_moves(BANKS[name]())
    return _with_dynamite(bank) if dynamite else bank
