"""The loss of one group of sequences."""

import numpy as np
import torch
from torch import Tensor, nn

from throwdown.training.config import PpoConfig
from throwdown.training.ppo.rollout import UNKNOWN, Rollout


def ppo_loss(
    network: nn.Module, group: Rollout, settings: PpoConfig, all_action: bool, device: torch.device
) -> tuple[Tensor, dict[str, float]]:
    """The loss, and its parts for the curves."""

    def by_round(array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=device).transpose(0, 1).contiguous()

    state = torch.as_tensor(group.opening_states, device=device)
    masks = None if group.masks.all() else by_round(group.masks)
    outputs, _ = network(by_round(group.features), state, group.starts[:, :-1].T, masks)
    log_mix, mix = outputs.log_mix, outputs.log_mix.exp()

    advantages = by_round(group.advantages)
    ratio = mix.gather(0, by_round(group.actions)[None])[0] / by_round(group.chances)
    clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
    policy_loss = -torch.min(ratio * advantages, clipped * advantages).mean()
    if all_action:
        # These rewards do not depend on the move sampled, so the advantages hold only its later effects.
        expected_payoff = (mix * by_round(group.payoffs).movedim(-1, 0)).sum(0).mean()
        policy_loss = settings.future_weight * policy_loss - expected_payoff

    returns = by_round(group.values[:, :-1]) + (1 - settings.gamma) * advantages
    value_loss = (outputs.value - returns).square().mean()

    entropy = -(mix * log_mix).sum(0).mean()
    divergence = -entropy if outputs.log_prior is None else -entropy - (mix * outputs.log_prior).sum(0).mean()

    loss = policy_loss + settings.value_weight * value_loss + settings.entropy * divergence
    figures = {"policy_loss": policy_loss, "value_loss": value_loss, "entropy": entropy}
    if outputs.log_forecast is not None:
        theirs = by_round(group.their_moves)
        log_likelihood = outputs.log_forecast.gather(0, theirs.clamp(min=0)[None])[0]
        figures["prediction_loss"] = -(log_likelihood * (theirs != UNKNOWN)).mean()
        figures["prediction_accuracy"] = (log_likelihood == outputs.log_forecast.amax(0)).float().mean()
        loss = loss + settings.prediction_weight * figures["prediction_loss"]
    return loss, {name: float(figure.detach()) for name, figure in figures.items()}
