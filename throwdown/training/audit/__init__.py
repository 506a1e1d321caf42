"""How much a cheater, or an exploiter trained for the purpose, takes from a player."""

import contextlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from throwdown.agents import AgentEntrant
from throwdown.agents.entrant import champion_entrant
from throwdown.engine.program import CompiledEntrant
from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules, RulesLike, parse_rules
from throwdown.roster import PlayerLike, resolve_one
from throwdown.support.errors import InputError, require_range
from throwdown.support.seeds import seed_or_random
from throwdown.tournament import Estimate, evaluate
from throwdown.tournament.scheduler import MatchProgress
from throwdown.tournament.series import require_feasible
from throwdown.training.audit.cheats import Cheat
from throwdown.training.league.opponent_pool import OpponentPool

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions

DEFAULT_MATCHES = 100
STEPS_AGAINST_COMPILED, STEPS_AGAINST_OTHERS = 1_000_000, 100_000


@dataclass(frozen=True)
class Audit:
    player: str
    takes: dict[str, Estimate]
    """Each adversary's points less the player's, a match."""
    max_loss: float | None
    """What the player's guard promises, if it has one."""
    exploiter_steps: int
    matches: int
    seed: int
    forfeit_reason: str | None
    """Why a match was forfeited, if any was. The figures then measure the fault, not the play."""

    def to_json(self) -> dict[str, Any]:
        adversaries = {name: {"takes": taken.value, "ci95": taken.ci95} for name, taken in self.takes.items()}
        return {key: value for key, value in vars(self).items() if key != "takes"} | {"adversaries": adversaries}


def audit(
    player: PlayerLike,
    rules: RulesLike = "classic",
    *,
    matches: int = DEFAULT_MATCHES,
    steps: int | None = None,
    seed: int | None = None,
    workers: int = 1,
    options: "LoadOptions | None" = None,
    progress: MatchProgress | None = None,
) -> Audit:
    """`steps` is the exploiter's training budget; 0 leaves it out."""
    rules, seed = parse_rules(rules), seed_or_random(seed)
    victim = resolve_one(player, rules, options)
    if steps is None:
        steps = STEPS_AGAINST_COMPILED if isinstance(victim, CompiledEntrant) else STEPS_AGAINST_OTHERS
    require_range("steps", steps, 0, 10**10)
    if victim.exclusive and not steps:
        raise InputError(
            f'"{victim.name}" plays one match at a time, so it has no clone; give the exploiter some steps'
        )
    require_feasible(3, matches)
    champion = champion_entrant(rules, {})
    champion.check_rules(rules)

    # A bot behind a URL plays one match at a time, so there can be no copy of it.
    adversaries: list[Entrant] = [] if victim.exclusive else [Cheat(victim, reads_mix=False)]
    if isinstance(victim, AgentEntrant):
        adversaries.append(Cheat(victim, reads_mix=True))
    if steps:
        adversaries.append(_train_exploiter(victim, champion, rules, steps, seed, workers))
    (evaluation,) = evaluate(
        victim, adversaries, rules, matches=matches, seed=seed, exploitability=False, workers=workers, progress=progress
    )
    takes = {name: score.net.times(-1) for name, score in evaluation.opponents.items()}
    reason = next((score.forfeit_reason for score in evaluation.opponents.values() if score.forfeit_reason), None)
    return Audit(victim.name, takes, getattr(victim, "max_loss", None), steps, matches, seed, reason)


def _train_exploiter(
    victim: Entrant, champion: AgentEntrant, rules: Rules, steps: int, seed: int, workers: int
) -> AgentEntrant:
    """The champion, unguarded, trained on against the victim alone."""
    from throwdown.training.config import Config
    from throwdown.training.run.trainer import Trainer

    at_once = 1 if victim.exclusive else 256 if isinstance(victim, CompiledEntrant) else 16
    config = Config.model_validate(
        {
            "rules": rules.to_json(),
            "steps": steps,
            "seed": seed % 2**63,
            "ppo": {"matches": at_once, "sequence": max(16, 512 // at_once), "learning_rate": 1e-3, "entropy": 0.005},
            "league": {"shares": {"generated": 0, "zoo": 0, "players": 1, "current": 0, "snapshots": 0}},
        }
    )
    with contextlib.closing(
        Trainer(config, workers, OpponentPool(champion.agent, [victim], frozenset(), []))
    ) as trainer:
        trainer.train()
        return AgentEntrant(trainer.agent(), "exploiter", max_loss=None)
