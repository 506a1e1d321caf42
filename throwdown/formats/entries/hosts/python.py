"""The host of Python 3 entries and C libraries. It runs in a fork of the warm process."""

from __future__ import annotations

import collections
import importlib
import json
import math
import os
import random
import re
import sys
import time
from collections import abc
from pathlib import Path
from typing import Any

from throwdown.formats.entries.hosts import FROM_REFEREE, TO_REFEREE
from throwdown.formats.entries.hosts.adapter import Adapter, Unpacked, describe_error
from throwdown.formats.entries.hosts.seeding import replace_system_randomness, seed_generators

_OUR_FRAME = re.compile(rf'\n  File "{re.escape(str(Path(__file__).parents[3]))}/.*(?:\n    .*)*')
_PATCHED = {"collections", "numpy", "os", "random", "sys", "throwdown", "time"}
_OLD_COLLECTIONS = ("Callable", "Hashable", "Iterable", "Iterator", "Mapping", "MutableMapping", "Sequence")


def serve(adapter: str, main: str, class_name: str) -> None:
    def say(line: str) -> None:
        os.write(TO_REFEREE, line.replace("\n", "\r")[:8000].encode(errors="replace") + b"\n")

    lines = open(FROM_REFEREE, encoding="utf-8", newline="\n", closefd=False)  # noqa: SIM115
    seed, setup, opponent = lines.readline()[:-1].split("\t")
    entry = Unpacked(Path(main), main, class_name, int(seed), opponent, json.loads(setup))
    load = adapter_named(adapter)
    _act_as_script(entry.path)
    _restore_old_names()
    seed_generators(entry.setup["global_seed"])
    replace_system_randomness(entry.setup["system_seed"])
    try:
        bot = load(entry)
        say(f"ready\t{bot.plays}")
        for line in lines:
            if line == "who\n":
                say("\t".join(f"{key}={value}" for key, value in bot.details().items()))
                continue
            if line != "go\n":
                bot.hear(line[0], line[1], line.partition("\t")[2])
            say("" if line[2] == "." else bot.choose())
    except BaseException as error:
        say(f"!{_OUR_FRAME.sub('', describe_error(error))}")


def adapter_named(name: str) -> type[Adapter]:
    """From `module.Class`, where the module is in this folder."""
    module, _, adapter = name.partition(".")
    return getattr(importlib.import_module(f"{__package__}.{module}"), adapter)


def _act_as_script(path: Path) -> None:
    sys.argv = [path.name]
    sys.path[:] = [str(path.parent), *sys.path, str(path.parents[1])]
    # Its helpers come before a library of the same name, even one that the warm process happens to have imported.
    for name in {helper.stem for helper in path.parent.glob("*.py")} - _PATCHED:
        sys.modules.pop(name, None)
    stdout = open(1, "w", buffering=1, encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
    # Under both names, or an entry that wraps `sys.stdout.buffer` anew would have it closed.
    vars(sys).update(stdout=stdout, __stdout__=stdout)


def _restore_old_names() -> None:
    """Entries date from before NumPy and Python dropped these."""
    if "numpy" in sys.modules:
        np = sys.modules["numpy"]
        vars(np).update(int=int, float=float, object=object, float_=np.float64, product=np.prod, Inf=np.inf, NaN=np.nan)
        vars(np).update(str=str, math=math, infty=np.inf, NINF=-np.inf, round_=np.round, alltrue=np.all)
    vars(collections).update({name: getattr(abc, name) for name in _OLD_COLLECTIONS})
    vars(time).update(clock=time.process_time)
    sample = random.sample

    def sample_sets_too(population: Any, *arguments: Any, **options: Any) -> list[Any]:
        return sample(tuple(population) if isinstance(population, abc.Set) else population, *arguments, **options)

    vars(random).update(sample=sample_sets_too)
