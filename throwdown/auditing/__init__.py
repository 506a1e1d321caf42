"""How much a cheater, or an exploiter trained for the purpose, takes from a player; and how the player behaves."""

import contextlib
import os
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from throwdown.agents.entrant import agent_entrant
from throwdown.agents.names import AGENT_SUFFIX
from throwdown.auditing.character import character_of
from throwdown.auditing.cheats import Cheat
from throwdown.auditing.exploiter import best_response
from throwdown.auditing.findings import Audit
from throwdown.auditing.moran import invasion_chances
from throwdown.engine.program import CompiledEntrant
from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules, RulesLike
from throwdown.game.solving import solved
from throwdown.roster import PlayerLike, resolve_one, rules_for
from throwdown.search.equilibrium import require_solvable
from throwdown.support.errors import InputError, require_range
from throwdown.support.seeds import seed_or_random
from throwdown.tournament import Estimate, evaluate, mean_interval
from throwdown.tournament.play.scheduler import MatchProgress
from throwdown.tournament.results.pairing import Pairing
from throwdown.tournament.results.series import require_feasible

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions

DEFAULT_MATCHES = 100
STEPS_AGAINST_COMPILED, STEPS_AGAINST_OTHERS = 1_000_000, 100_000
DEFAULT_POPULATION, MAX_POPULATION = 10, 10_000
MOST_PAIRS = 6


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
    population: int = DEFAULT_POPULATION,
) -> Audit:
    """Measure what a clone, a cheater and a trained exploiter take from a player, in any game.

    In a symmetric game of two moves, it also finds how the player behaves, and who can invade a population of it.

    Args:
        player: A name, a path, a `Player` class or an agent.
        rules: By default, the player's training rules, or `classic`.
        matches: How many against each adversary.
        steps: The exploiter's training budget; 0 leaves it out.
        seed: It decides the matches and the training.
        workers: How many cores to use.
        options: How bot files are run, and their limits.
        progress: Called with how much is done, and how much is due.
        save: A new agent file to keep the exploiter in.
        population: The size of the population in the Moran process.
    """
    rules, seed = rules_for(player, rules), seed_or_random(seed)
    require_range("population", population, 2, MAX_POPULATION)
    victim = resolve_one(player, rules, options)
    if steps is None:
        steps = STEPS_AGAINST_COMPILED if isinstance(victim, CompiledEntrant) else STEPS_AGAINST_OTHERS
    require_range("steps", steps, 0, 10**10)
    has_clone = rules.is_zero_sum and not victim.exclusive
    if not (steps or has_clone or rules.has_cooperation):
        lack = "plays one match at a time, so it has" if rules.is_zero_sum else "is in a game in which both gain, with"
        raise InputError(f'"{victim.name}" {lack} no clone; give the exploiter some steps')
    require_feasible(3, matches)
    require_solvable(rules)
    if save is not None:
        _require_place_for_exploiter(Path(save), steps)

    # Where both can gain, countering the coming move is no best response, since it is answered later.
    adversaries: list[Entrant] = [Cheat(victim, reads_mix=False)] if has_clone else []
    if has_clone and victim.format == "agent":
        adversaries.append(Cheat(victim, reads_mix=True))
    max_loss = getattr(victim, "max_loss", None) if rules.has_guard else None
    found = Audit(
        *(victim.name, {}, max_loss and max_loss * rules.scale, steps, matches, seed, None),
        bound_proved=max_loss is not None and not (rules.has_dynamite and rules.has_chance),
        rules=rules.spec,
        fair_value=round(float(np.mean(list(map(_fair_value, rules.seatings)))), 9) + 0.0,
    )
    with contextlib.closing(victim):
        if rules.has_cooperation:
            found = replace(found, character=character_of(victim, rules, matches, seed))
        if rules.has_cooperation and not victim.exclusive:
            repeats = matches if isinstance(victim, CompiledEntrant) else min(matches, 10)
            invaders = invasion_chances(victim, rules, population, repeats, seed)
            found = replace(found, invaders=invaders, population=population)
    if steps:
        exploiter, start = best_response(victim, rules.opponents_rules, steps, seed, workers)
        if save is not None:
            exploiter.save(Path(save))
        adversaries.append(agent_entrant(exploiter, "exploiter", max_loss=None))
        found = replace(found, exploiter_start=start)
    if not adversaries:
        return found
    (evaluation,) = evaluate(
        victim, adversaries, rules, matches=matches, seed=seed, exploitability=False, workers=workers, progress=progress
    )
    theirs = {pairing.opponent: pairing.mirrored() for pairing in evaluation.row}
    return replace(
        found,
        takes={name: _gain(pairing, rules) for name, pairing in theirs.items()},
        exploiter_rounds=_commonest_rounds(theirs["exploiter"], rules) if steps else {},
        forfeit_reason=next(filter(None, (score.forfeit_reason for score in evaluation.opponents.values())), None),
    )


def _fair_value(rules: Rules) -> float:
    """To the other seat, a round."""
    return 0.0 if rules.has_dynamite else solved(rules.game, rules.noise)["value"]


def _gain(adversary: Pairing, rules: Rules) -> Estimate:
    """The guard's bound is a match's, however long that lasts."""
    records = adversary.records
    fair = np.array([_fair_value(rules.from_seat(seat)) for seat in records["seat"].tolist()]) * records["rounds"]
    return mean_interval(rules.utility(adversary.own("score"), adversary.mirrored().own("score")) - fair)


def _commonest_rounds(adversary: Pairing, rules: Rules) -> dict[str, float]:
    counts: Counter[str] = Counter()
    for seat, moves in zip(adversary.game_seats.tolist(), adversary.moves(), strict=True):
        game, prefix = rules.from_seat(seat).game, f"seat {seat}: " if seat else ""
        for (own, other), count in Counter(zip(*moves, strict=True)).items():
            counts[f"{prefix}{game.names[own]} v {game.mirrored.names[other]}"] += count
    return {pair: count / counts.total() for pair, count in counts.most_common(MOST_PAIRS)}


def _require_place_for_exploiter(path: Path, steps: int) -> None:
    """Before the training, so that none is lost."""
    if not steps:
        raise InputError("with no steps there is no exploiter to save")
    if path.suffix.lower() != AGENT_SUFFIX or path.exists():
        raise InputError(f"the exploiter needs a new file whose name ends in {AGENT_SUFFIX}, not {path}")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"cannot write {path}: {folder} is not a folder that can be written to")
