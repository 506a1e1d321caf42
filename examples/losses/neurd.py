"""Neural Replicator Dynamics (Hennes et al., 2020). Train it with: throwdown train examples/losses/neurd.yaml

A policy gradient moves each logit by its move's advantage times its probability, so a move that has become rare comes
back slowly. NeuRD leaves the probability out.
"""

import torch


def neurd(batch, output, terms, threshold=3.0):
    """In place of PPO's policy term. A logit is not pushed further than `threshold` from the mean of the legal ones."""
    legal = batch.masks
    logits = output.policy - (output.policy * legal).sum(-1, keepdim=True) / legal.sum(-1, keepdim=True)
    with torch.no_grad():
        # Each move's payoff is known. What it does to later rounds is known only for the move played.
        later = (batch.advantages / batch.old_probs)[..., None]
        worth = batch.payoffs.scatter_add(-1, batch.actions[..., None], later)
        probs = logits.masked_fill(~legal, -torch.inf).softmax(-1)
        advantages = worth - (probs * worth).sum(-1, keepdim=True)
        within = torch.where(advantages > 0, logits < threshold, logits > -threshold)
    return terms | {"policy": -(logits * advantages * (legal & within)).sum(-1).mean()}
