"""The players and files that a config names, looked up."""

import logging
from dataclasses import dataclass, replace
from typing import Any

from throwdown.agents import Agent
from throwdown.agents.entrant import AgentEntrant
from throwdown.envs.matchmaker import resolve_for_draw
from throwdown.game.draws import RulesDraw, parse_draw
from throwdown.game.entrant import Entrant
from throwdown.game.payoffs import CLASSIC
from throwdown.game.rules import RULE_SETS, Rules
from throwdown.roster import names_of, resolve, resolve_one
from throwdown.roster.lookup import is_group
from throwdown.support.errors import InputError
from throwdown.training.config.schema import Config
from throwdown.training.networks.factory import NetworkFactory


@dataclass(frozen=True)
class OpponentPool:
    start: Agent | None
    players: list[Entrant]
    held_out: frozenset[str]
    evaluation_opponents: list[Entrant]
    weights: list[float] | None = None
    """One for each of `players`; by default, equal."""

    @classmethod
    def of(cls, config: Config, start: Agent | None = None) -> "OpponentPool":
        """`start` takes the place of the config's `start_from`."""
        rules, options = config.parsed_rules(), config.league.load_options()
        if start is None and config.start_from is not None:
            entrant = resolve_one(config.start_from, rules)
            if not isinstance(entrant, AgentEntrant):
                raise InputError(f'start_from must be a trained agent, and "{config.start_from}" is not one')
            start = entrant.agent
        draw = config.parsed_draw()
        held_out = frozenset(name for each in draw.sources for name in _names(config.league.hold_out, each.example))
        weighted = resolve_for_draw(able_to_play(config.league.listed_players(), draw), draw, options)
        players = [entrant for entrant, _ in weighted]
        evaluation_opponents = resolve(
            able_to_play(config.evaluation.against, parse_draw(rules)), rules.opponents_rules, options
        )
        busy = {entrant.name for entrant in players if entrant.exclusive} - held_out
        if config.evaluation.every and (both := busy & {entrant.name for entrant in evaluation_opponents}):
            raise InputError(
                f'"{min(both)}" plays one match at a time, so it cannot be in both league.players and '
                "evaluation.against; set evaluation.every to 0"
            )
        shape = config.network_shape(start)  # Refuses an agent with another network.
        if isinstance(shape, NetworkFactory) and shape.spec != config.network.factory:
            logging.getLogger("throwdown").info(f"Going on with the network {shape.spec}, which start_from has.")
        return cls(start, players, held_out, evaluation_opponents, [weight for _, weight in weighted])

    def weighted_players(self) -> dict[Entrant, float]:
        return dict(zip(self.players, self.weights or [1] * len(self.players), strict=True))

    def portable(self) -> "OpponentPool":
        """Its equal, for a machine that has none of this one's files."""
        players, evaluation_opponents = (
            [entrant.portable() for entrant in group] for group in (self.players, self.evaluation_opponents)
        )
        return replace(self, players=players, evaluation_opponents=evaluation_opponents)


def able_to_play(players: Any, draw: RulesDraw) -> Any:
    """So that a bundled config trains in any game, its bots that know only rock-paper-scissors are left out."""
    if any(source.example.game == CLASSIC for source in draw.sources):
        return players
    rules = draw.first.opponents_rules
    unable = [player for player in players if not _plays(player, rules) and _plays(player, RULE_SETS["classic"])]
    if unable:
        logging.getLogger("throwdown").info(f"Leaving out {', '.join(unable)}, which cannot play {rules.name}.")
    kept = [player for player in players if player not in unable]
    return {player: players[player] for player in kept} if isinstance(players, dict) else kept


def _names(held_out: list[str], rules: Rules) -> list[str]:
    """A group of which nobody plays this game has nobody to leave out."""
    return names_of([each for each in held_out if not is_group(each) or _plays(each, rules)], rules)


def _plays(player: Any, rules: Rules) -> bool:
    try:
        return bool(resolve([player], rules))
    except InputError:
        return False
