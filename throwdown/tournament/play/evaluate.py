"""Scoring players against a population of opponents."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING

from throwdown.game.entrant import Entrant
from throwdown.game.rules import RulesLike
from throwdown.roster import Players, as_list, resolve, resolve_weighted
from throwdown.support.errors import InputError, option
from throwdown.tournament.play.contest import Destination, open_series
from throwdown.tournament.play.scheduler import MatchProgress
from throwdown.tournament.results.evaluations import Evaluations
from throwdown.tournament.results.storage.outputs import write_evaluations
from throwdown.tournament.results.storage.settings import Settings

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions


def evaluate(
    players: Players,
    against: Players | None = None,
    rules: RulesLike | None = None,
    *,
    matches: int | None = None,
    seed: int | None = None,
    exploitability: bool = True,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    replay_forfeits: bool = False,
    assume_unchanged: bool = False,
    workers: int = 1,
    ray: str | None = None,
    options: "LoadOptions | None" = None,
    progress: MatchProgress | None = None,
) -> Evaluations:
    """Score players against the same opponents. It gives a list of one `Evaluation` a player, which is a `Results`.

    Args:
        players: Names, groups, paths, runs, `Player` classes, or a dict that gives them names.
        against: The opponents; the default is the zoo. Weights, as in `{"rock": 3, "fcc": 1}`, count in the return.
        rules: A rule set's name, a game file or a `Rules`. By default, the players' training rules, or `classic`.
        matches: How many against each opponent. The default is 10. Where the seats differ, half are played in each.
        seed: It gives every match's seed. Each player meets the same ones, whatever its name.
        exploitability: In a zero-sum game, find each player's worst opponent, which plays up to as many matches again.
        out: A folder that gets each match, the tables and the report.
        resume: Play only what `out` lacks. The rules, matches, seed and zoo opponents then default to the stored ones.
        replay_forfeits: On a resume, play again the matches that ended in a forfeit.
        assume_unchanged: On a resume, keep the matches of players that cannot be looked into, such as a URL.
        workers: How many processes play.
        ray: The address of a Ray cluster to play on.
        options: How bot files are run, and their limits.
        progress: Called with the number of matches played, and the number due.
    """
    destination = Destination(out, resume, replay_forfeits, assume_unchanged)
    players = as_list(players)
    settings = destination.settings("evaluation", players, rules, seed, matches)
    entrants = resolve(players, settings.rules, options)
    weighted = resolve_weighted("zoo" if against is None else against, settings.rules.opponents_rules, options)
    if against is None and settings.opponents:
        weighted = _stored_opponents(settings, {bot.name: bot for bot, _ in weighted})
    if not entrants or not weighted:
        raise InputError("an evaluation needs at least one player and one opponent")
    opponents = tuple(destination.participant(opponent, settings, weight) for opponent, weight in weighted)
    participants = tuple(destination.participant(entrant, settings) for entrant in entrants)
    settings = replace(settings, players=participants, opponents=opponents)
    entrants += [opponent for opponent, _ in weighted]
    with open_series(settings, entrants, destination, workers, ray, progress) as (all_series, play, store):
        play(all_series)
        evaluations = Evaluations.of(settings, all_series, play if exploitability else None)
        if store:
            write_evaluations(evaluations, store)
    return evaluations


def _stored_opponents(settings: Settings, zoo: dict[str, Entrant]) -> list[tuple[Entrant, float]]:
    """Only the zoo's bots can be found again by their names alone."""
    if any(each.name not in zoo or each.format not in ("zoo", "") for each in settings.opponents):
        raise InputError(
            f"the stored evaluation was not against the zoo; name its opponents again with {option('against')}"
        )
    return [(zoo[each.name], each.weight) for each in settings.opponents]
