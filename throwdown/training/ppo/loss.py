"""PPO's loss, as terms that add up to it."""

from collections.abc import Sequence

import torch
from torch import Tensor

from throwdown.training.config.schema import PpoConfig
from throwdown.training.networks.base import Distributions
from throwdown.training.ppo.batch import LossBatch
from throwdown.training.ppo.rollout import UNKNOWN

Terms = dict[str, Tensor]
Gradients = tuple[Tensor, ...]


def ppo_terms(batch: LossBatch, outputs: Distributions, settings: PpoConfig, all_action: bool) -> tuple[Terms, Terms]:
    """The weighted terms of the loss, and some more figures for the curves."""
    log_probs, probs = outputs.log_probs, outputs.log_probs.exp()

    ratio = probs.gather(0, batch.actions[None])[0] / batch.old_probs
    clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
    advantages = batch.advantages + settings.alignment * batch.shaping if settings.alignment else batch.advantages
    policy_loss = -torch.min(ratio * advantages, clipped * advantages).mean()
    if all_action:
        # These rewards do not depend on the move sampled, so the advantages hold only its later effects.
        expected_payoff = (probs * batch.payoffs.movedim(-1, 0)).sum(0).mean()
        policy_loss = settings.future_weight * policy_loss - expected_payoff

    value_loss = (outputs.output.value - batch.returns).square().mean()

    entropy = -(probs * log_probs).sum(0).mean()
    divergence = -entropy if outputs.log_prior is None else -entropy - (probs * outputs.log_prior).sum(0).mean()

    terms = {
        "policy": policy_loss,
        "value": settings.value_weight * value_loss,
        "entropy": settings.entropy * divergence,
    }
    figures = {"entropy": entropy}
    if outputs.log_forecast is not None:
        log_likelihood = outputs.log_forecast.gather(0, batch.opponent_moves.clamp(min=0)[None])[0]
        figures["prediction_loss"] = -(log_likelihood * (batch.opponent_moves != UNKNOWN)).mean()
        figures["prediction_accuracy"] = (log_likelihood == outputs.log_forecast.amax(0)).float().mean()
        terms["forecast"] = settings.prediction_weight * figures["prediction_loss"]
    return terms, figures


def gradients_of(terms: Terms, parameters: Sequence[Tensor]) -> Gradients:
    """The gradients of the terms' sum."""
    first, *others = terms.values()
    return torch.autograd.grad(sum(others, first), parameters, materialize_grads=True)
