import os
import subprocess
import sys

import numpy as np

from throwdown.agents.mixes import normalise
from throwdown.compiled.cache import PACKAGE
from throwdown.compiled.jit import kernel

FIRST_RUN = """
import time

from throwdown.compiled.jit import is_uncompiled
from throwdown.training.config.loading import load_config
from throwdown.training.league.opponent_pool import OpponentPool
from throwdown.training.run.single_run import compiling_in_parallel

league = "league={shares: {generated: 0, zoo: 0}, players: [kris]}"
config = load_config("memory", [league, "evaluation.against=[]"])
pool = OpponentPool.of(config)
step = pool.players[0].program(config.parsed_rules(), 0).step
print(is_uncompiled(step))
with compiling_in_parallel(config, pool, workers=2):
    while is_uncompiled(step):
        time.sleep(0.1)
    print(bool(step.overloads))
"""


def test_a_users_kernel_may_allocate_and_call_ours():
    @kernel
    def squares(count):
        return np.array([float(number * number) for number in range(count)])

    @kernel
    def shares(count):
        weights = squares(count)
        normalise(weights, False)
        return weights

    assert shares(3).tolist() == [0, 0.2, 0.8]


def test_with_a_second_worker_a_first_runs_opponents_are_compiled_in_another_process(tmp_path):
    environment = os.environ | {"THROWDOWN_CACHE": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", FIRST_RUN], env=environment, capture_output=True, text=True, timeout=120
    )
    assert done.stdout.splitlines() == ["True", "False"], done.stderr


def test_a_bot_added_to_the_zoo_may_allocate():
    source = "def ones(count):\n    return np.ones(count).sum()"
    names = {"np": np, "__name__": "throwdown.opponents.zoo.added"}
    exec(compile(source, PACKAGE / "opponents" / "zoo" / "added.py", "exec"), names)
    assert kernel(names["ones"])(3) == 3
