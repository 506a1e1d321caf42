"""Scoring players against a population of opponents."""

import functools
import os
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from throwdown.game.rules import RulesLike, parse_rules
from throwdown.roster import Players, resolve, resolve_weighted
from throwdown.support.errors import InputError
from throwdown.support.files import require_empty_folder
from throwdown.support.seeds import derive_seed, seed_or_random
from throwdown.tournament.evaluation.scorecard import Evaluation, OpponentScore, max_loss_of, trained_rules_of
from throwdown.tournament.evaluation.worst_opponent import find_worst_opponent
from throwdown.tournament.outputs import write_evaluations
from throwdown.tournament.scheduler import MatchProgress, Scheduler
from throwdown.tournament.series import Series, require_feasible
from throwdown.tournament.store import Settings, Store

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions

DEFAULT_MATCHES = 10


def evaluate(
    players: Players,
    against: Players = "zoo",
    rules: RulesLike = "classic",
    *,
    matches: int = DEFAULT_MATCHES,
    seed: int | None = None,
    exploitability: bool = True,
    out: str | os.PathLike[str] | None = None,
    workers: int = 1,
    ray: str | None = None,
    options: "LoadOptions | None" = None,
    progress: MatchProgress | None = None,
) -> list[Evaluation]:
    """One evaluation a player, from `matches` matches against each opponent.

    `exploitability` plays up to about as many again. Every player meets the same seeds, whatever its name.
    Opponents given with weights, `{"rock": 3, "paper": 1}`, count by them in the population return.
    """
    rules, seed = parse_rules(rules), seed_or_random(seed)
    if out is not None:
        require_empty_folder(Path(out))
    entrants, weighted = resolve(players, rules, options), resolve_weighted(against, rules, options)
    opponents = [opponent for opponent, _ in weighted]
    if not entrants or not opponents:
        raise InputError("an evaluation needs at least one player and one opponent")
    require_feasible(len(entrants) * len(opponents), matches)
    rows = [
        [Series(entrant, opponent, rules, derive_seed(seed, opponent.name), matches) for opponent in opponents]
        for entrant in entrants
    ]
    all_series = [series for row in rows for series in row]
    settings = Settings("evaluation", rules, seed, matches)
    with ExitStack() as stack:
        workers = min(workers, len(all_series) * matches)
        with closing(Scheduler(entrants + opponents, rules, workers, ray, progress)) as scheduler:
            store = None if out is None else stack.enter_context(closing(Store(Path(out), settings)))
            play = functools.partial(scheduler.play, store=store)
            play(all_series)
            evaluations = [
                Evaluation(
                    player=entrant.name,
                    opponents={
                        opponent.name: OpponentScore.of(series, matches, weight)
                        for series, (opponent, weight) in zip(row, weighted, strict=True)
                    },
                    worst=find_worst_opponent(row, play) if exploitability else None,
                    matches=matches,
                    seed=seed,
                    rules=rules,
                    trained_rules=trained_rules_of(entrant),
                    max_loss=max_loss_of(entrant),
                )
                for entrant, row in zip(entrants, rows, strict=True)
            ]
        if store:
            write_evaluations(evaluations, all_series, store)
    return evaluations
