"""How much a cheater, or an exploiter trained for the purpose, takes from a player."""

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from throwdown.agents import Agent
from throwdown.agents.entrant import agent_entrant, champion_entrant
from throwdown.agents.names import AGENT_SUFFIX
from throwdown.auditing.cheats import Cheat
from throwdown.engine.program import CompiledEntrant
from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules, RulesLike
from throwdown.roster import PlayerLike, resolve_one, rules_for
from throwdown.search.equilibrium import require_solvable
from throwdown.support.errors import InputError, require_range
from throwdown.support.seeds import seed_or_random
from throwdown.tournament import Estimate, evaluate, mean_interval
from throwdown.tournament.play.scheduler import MatchProgress
from throwdown.tournament.results.series import require_feasible
from throwdown.training.league.opponent_pool import OpponentPool

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions

DEFAULT_MATCHES = 100
STEPS_AGAINST_COMPILED, STEPS_AGAINST_OTHERS = 1_000_000, 100_000


@dataclass(frozen=True)
class Audit:
    """What `audit` found."""

    player: str
    takes: dict[str, Estimate]
    """What each adversary costs the player in utility, a match."""
    max_loss: float | None
    """What the player's guard promises, if it has one."""
    exploiter_steps: int
    matches: int
    seed: int
    forfeit_reason: str | None
    """Why a match was forfeited, if any was. The figures then measure the fault, not the play."""
    bound_proved: bool = True
    """Whether there is a `max_loss` that is proved to hold. Under Dynamite with noise or an `end_chance` it is not."""
    rules: str = "classic"
    exploiter_start: str | None = None
    """What the exploiter's training began from: `champion`, or `scratch` outside rock-paper-scissors and Dynamite."""

    def to_json(self) -> dict[str, Any]:
        adversaries = {name: {"takes": taken.value, "ci95": taken.ci95} for name, taken in self.takes.items()}
        return {key: value for key, value in vars(self).items() if key != "takes"} | {"adversaries": adversaries}


def audit(
    player: PlayerLike,
    rules: RulesLike | None = None,
    *,
    matches: int = DEFAULT_MATCHES,
    steps: int | None = None,
    seed: int | None = None,
    workers: int = 1,
    options: "LoadOptions | None" = None,
    progress: MatchProgress | None = None,
    save: str | os.PathLike[str] | None = None,
) -> Audit:
    """Measure what a clone, a cheater and a trained exploiter take from a player.

    Args:
        player: A name, a path, a `Player` class or an agent.
        rules: Those of a zero-sum game. By default, the player's training rules, or `classic`.
        matches: How many against each adversary.
        steps: The exploiter's training budget; 0 leaves it out.
        seed: It decides the matches and the training.
        workers: How many cores to use.
        options: How bot files are run, and their limits.
        progress: Called with how much is done, and how much is due.
        save: A new agent file to keep the exploiter in.
    """
    rules, seed = rules_for(player, rules), seed_or_random(seed)
    rules.require_zero_sum("the audit")
    victim = resolve_one(player, rules, options)
    if steps is None:
        steps = STEPS_AGAINST_COMPILED if isinstance(victim, CompiledEntrant) else STEPS_AGAINST_OTHERS
    require_range("steps", steps, 0, 10**10)
    if victim.exclusive and not steps:
        raise InputError(
            f'"{victim.name}" plays one match at a time, so it has no clone; give the exploiter some steps'
        )
    require_feasible(3, matches)
    require_solvable(rules)
    if save is not None:
        _require_place_for_exploiter(Path(save), steps)

    # A bot behind a URL plays one match at a time, so there can be no copy of it.
    adversaries: list[Entrant] = [] if victim.exclusive else [Cheat(victim, reads_mix=False)]
    if victim.format == "agent":
        adversaries.append(Cheat(victim, reads_mix=True))
    start = None
    if steps:
        champion = champion_entrant(rules, {}).agent if rules.game.has_classic_moves else None
        exploiter = _train_exploiter(victim, champion, rules, steps, seed, workers)
        start = "champion" if champion else "scratch"
        if save is not None:
            exploiter.save(Path(save))
        adversaries.append(agent_entrant(exploiter, "exploiter", max_loss=None))
    (evaluation,) = evaluate(
        victim, adversaries, rules, matches=matches, seed=seed, exploitability=False, workers=workers, progress=progress
    )
    # The guard's bound is a match's, however long that lasts.
    takes = {name: mean_interval(score.nets).times(-1) for name, score in evaluation.opponents.items()}
    reason = next((score.forfeit_reason for score in evaluation.opponents.values() if score.forfeit_reason), None)
    proved = evaluation.max_loss is not None and not (rules.has_dynamite and rules.has_chance)
    return Audit(victim.name, takes, evaluation.max_loss, steps, matches, seed, reason, proved, rules.spec, start)


def _require_place_for_exploiter(path: Path, steps: int) -> None:
    """Before the training, so that none is lost."""
    if not steps:
        raise InputError("with no steps there is no exploiter to save")
    if path.suffix.lower() != AGENT_SUFFIX or path.exists():
        raise InputError(f"the exploiter needs a new file whose name ends in {AGENT_SUFFIX}, not {path}")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"cannot write {path}: {folder} is not a folder that can be written to")


def _train_exploiter(victim: Entrant, start: Agent | None, rules: Rules, steps: int, seed: int, workers: int) -> Agent:
    """An agent trained against the victim alone. Without one to start from, it is a new network on raw moves."""
    from throwdown.training.config.schema import Config
    from throwdown.training.run.trainer import Trainer

    at_once = 1 if victim.exclusive else 256 if isinstance(victim, CompiledEntrant) else 16
    ppo = {"matches": at_once, "sequence": max(16, 512 // at_once), "learning_rate": 1e-3, "entropy": 0.005}
    if start is None:
        # A new network has far to go, so it takes more updates, and larger ones.
        at_once = min(at_once, 32)
        ppo |= {"matches": at_once, "sequence": max(16, 256 // at_once), "learning_rate": 3e-3}
    config = Config.model_validate(
        {
            "rules": rules.to_json(),
            "steps": steps,
            "seed": seed % 2**63,
            "observation": "predictors" if start else "moves",
            "ppo": ppo,
            "league": {"shares": {"generated": 0, "zoo": 0, "players": 1, "current": 0, "snapshots": 0}},
        }
    )
    with contextlib.closing(Trainer(config, workers, OpponentPool(start, [victim], frozenset(), []))) as trainer:
        trainer.train()
        return trainer.agent()
