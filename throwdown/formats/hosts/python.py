"""The host of Python 3 entries and C libraries. It runs in a fork of the warm process."""

import collections
import json
import math
import os
import random
import re
import sys
import time
from collections import abc
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

import throwdown
from throwdown.engine.seat import Seat
from throwdown.formats.contests import format_named
from throwdown.formats.format import Unpacked
from throwdown.formats.hosts import FROM_REFEREE, TO_REFEREE
from throwdown.game.player import describe_fault
from throwdown.game.referee import INVALID
from throwdown.game.rules import stored_rules
from throwdown.support.seeds import derive_seed

_OUR_FRAME = re.compile(rf'\n  File "{re.escape(str(Path(throwdown.__file__).parent))}/.*(?:\n    .*)*')
_OLD_COLLECTIONS = ("Callable", "Hashable", "Iterable", "Iterator", "Mapping", "MutableMapping", "Sequence")


def serve(format: str, language: str, main: str, class_name: str) -> None:
    def say(line: str) -> None:
        os.write(TO_REFEREE, line.replace("\n", "\r")[:8000].encode(errors="replace") + b"\n")

    lines = open(FROM_REFEREE, encoding="utf-8", newline="\n", closefd=False)  # noqa: SIM115
    seed, rules_text, opponent = lines.readline()[:-1].split("\t")
    path = Path(main)
    _act_as_script(path)
    _restore_old_names()
    seed_generators(int(seed))
    _replace_system_randomness(int(seed))
    try:
        player = format_named(format, language).load(Unpacked(path, main, class_name, int(seed)))
    except BaseException as error:
        return say(f"!{own_frames(describe_fault(error))}")
    rules = stored_rules(json.loads(rules_text))
    seat, letters = Seat(player, rules, opponent, int(seed)), rules.game.letters
    say("ready")
    for line in lines:
        if line == "who\n":
            say("\t".join(f"{key}={value}" for key, value in getattr(player, "details", dict)().items()))
            continue
        if line != "go\n":
            seat.tell(letters.index(line[0]), letters.index(line[1]))
        say("" if line[2] == "." else _answer(seat, letters))


def _answer(seat: Seat, letters: str) -> str:
    move = seat.choose()
    if move >= 0:
        return letters[move]
    return f"?{seat.fault.removeprefix('invalid move: ')}" if move == INVALID else f"!{own_frames(seat.fault)}"


def own_frames(fault: str) -> str:
    """A traceback without Throwdown's part of it."""
    return _OUR_FRAME.sub("", fault)


def _act_as_script(path: Path) -> None:
    sys.argv = [path.name]
    sys.path[:] = [str(path.parent), *sys.path, str(path.parents[1])]
    stdout = open(1, "w", buffering=1, encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
    # Under both names, or an entry that wraps `sys.stdout.buffer` anew would have it closed.
    vars(sys).update(stdout=stdout, __stdout__=stdout)


def _restore_old_names() -> None:
    """Entries date from before NumPy and Python dropped these."""
    vars(np).update(int=int, float=float, object=object, float_=np.float64, product=np.prod, Inf=np.inf, NaN=np.nan)
    vars(np).update(str=str, math=math, infty=np.inf, NINF=-np.inf, round_=np.round, alltrue=np.all)
    vars(collections).update({name: getattr(abc, name) for name in _OLD_COLLECTIONS})
    vars(time).update(clock=time.process_time)
    sample = random.sample

    def sample_sets_too(population: Any, *arguments: Any, **options: Any) -> list[Any]:
        return sample(tuple(population) if isinstance(population, abc.Set) else population, *arguments, **options)

    vars(random).update(sample=sample_sets_too)


def seed_generators(seed: int) -> None:
    """Seed the global generators, apart from `match.rng`, so that the two do not repeat each other."""
    seed = derive_seed(seed, "global")
    random.seed(seed)
    np.random.seed(seed % 2**32)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)


def _replace_system_randomness(seed: int) -> None:
    """Make `random.seed()`, `Random()`, `secrets` and `default_rng()` follow from the seat's seed too."""
    entropy = random.Random(derive_seed(seed, "system"))
    plain_seed = random.Random.seed

    def reseed(generator: random.Random, a: Any = None, version: int = 2) -> None:
        plain_seed(generator, entropy.getrandbits(128) if _stands_for_chance(a) else a, version)

    setattr(random.Random, "seed", reseed)  # noqa: B010
    vars(random).update(seed=reseed.__get__(vars(random)["_inst"]), _urandom=entropy.randbytes)
    vars(os).update(urandom=entropy.randbytes)


def _stands_for_chance(seed: Any) -> bool:
    """No seed, or the time of day."""
    if isinstance(seed, int | float):
        return time.time() - 60 < seed <= time.time()
    return seed is None or isinstance(seed, datetime)
