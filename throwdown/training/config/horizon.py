"""Whether a config looks far enough ahead to learn to cooperate."""

import logging

from throwdown.opponents.bot import Plays, cooperation_first
from throwdown.training.config.schema import Config


def warn_if_short_sighted(config: Config) -> None:
    """Say so if, as the learner counts it, a defection pays against a grudger, or else against tit for tat."""
    rules, ppo = config.parsed_rules(), config.ppo
    if not Plays.DILEMMA.covers(rules.game):
        return
    (reward, sucker), (temptation, punishment) = cooperation_first(rules.game.payoffs)
    # Without a value, only the advantages' own reach tells of later rounds.
    discount = ppo.gamma * (1 - rules.end_chance) * (1 if ppo.value_weight else ppo.at(0).gae_lambda)
    weight = ppo.future_weight if ppo.all_action and config.algorithm == "ppo" else 1
    gain, next_round = temptation - reward, weight * discount * (rules.rounds > 1)
    if gain >= next_round / (1 - discount) * (reward - punishment):
        outcome = "can only learn to defect, even against a grudger"
    # Where taking turns pays more than cooperating, no setting is to blame.
    elif reward - sucker > gain >= next_round * (reward - sucker):
        outcome = "will learn to defect against tit for tat"
    else:
        return
    logging.getLogger("throwdown").warning(
        f"This config {outcome}: the next round counts for only {next_round:.2f} of this one. "
        "Keep ppo.gamma and ppo.future_weight near 1, ppo.value_weight above 0, and the matches long."
    )
