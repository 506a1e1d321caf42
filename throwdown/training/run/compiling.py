"""Compiling a first run's opponents in another process, while this one loads torch and compiles the learner."""

import contextlib
import functools
from collections.abc import Iterator
from concurrent.futures import wait

from throwdown.compiled.jit import is_uncompiled
from throwdown.engine.program import CompiledEntrant
from throwdown.parallel.local import LocalPool
from throwdown.roster import resolve
from throwdown.tournament.play.match import compile_kernels
from throwdown.training.config.schema import Config
from throwdown.training.league.opponent_pool import OpponentPool


@contextlib.contextmanager
def compiling_in_parallel(config: Config, pool: OpponentPool, workers: int) -> Iterator[None]:
    """Load torch in the block. After it, the learner and the opponents are compiled."""
    if workers == 1 or not (waiting := _uncompiled_opponents(config, pool)):
        yield
        return
    rules = config.parsed_rules()
    with contextlib.closing(LocalPool(functools.partial(compile_kernels, rules=rules), 1)) as other_process:
        futures = [other_process.submit(opponent) for opponent in waiting]
        yield
        from throwdown.training.ppo.kinds import kind_of

        kind_of(config.network_shape(pool.start)).compile()
        # The two processes work toward each other, and each finds in the cache what the other has done.
        for opponent in reversed(waiting):
            compile_kernels(opponent, rules)
        wait(futures)


def _uncompiled_opponents(config: Config, pool: OpponentPool) -> list[CompiledEntrant]:
    rules = config.parsed_rules()
    groups = [group for group in ("generated", "zoo") if getattr(config.league.shares, group)]
    opponents = [*(resolve(groups, rules) if groups else []), *pool.players, *pool.evaluation_opponents]
    bots = [each for each in opponents if isinstance(each, CompiledEntrant) and each.format != "agent"]
    return [bot for bot in bots if is_uncompiled(bot.program(rules, 0).step)]
