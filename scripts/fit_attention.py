"""Fits the heads of the bank's attention: `python scripts/fit_attention.py AGENT` rewrites their file.

The agent plays generated bots, and the heads learn to foretell what its own forecast misses.
"""

import argparse
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy
import torch
from torch import Tensor, nn

from throwdown.agents import load_agent
from throwdown.agents.decision import AgentState
from throwdown.agents.entrant import CompiledAgent
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Floats, Longs
from throwdown.engine.compiled_match import play_round
from throwdown.engine.program import Handle, next_move, opening_states
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules
from throwdown.opponents.generated import GeneratedEntrant
from throwdown.predictors import attention
from throwdown.predictors.bank import Bank, update_bank
from throwdown.predictors.guesses import MOVE_X, MOVE_Y
from throwdown.predictors.plan import MAX_HEADS, STRATEGY_SCORES, BankPlan
from throwdown.predictors.spec import AttentionFamily, BankSpec, plan_bank
from throwdown.predictors.standard import ATTENTION_FILE, strategy_predictors
from throwdown.support.files import write_whole

MATCHES, BATCH, HEAD_RATE, GATE_RATE, GATE_WIDTH = 5000, 4, 0.05, 0.005, 64
FAMILY_SHARES = {"tiered": 8, "ensemble": 5, "council": 3, "thompson": 2, "blender": 1, "patchwork": 1}
"""Mostly bots that choose among strategies, and none of a family that the champion holds out."""
BIAS_SCALE = 0.3
"""There are many biases and each sees little evidence, so they learn more slowly."""
CHUNK = 25
"""Rounds at a time, so that their logits stay in the processor's cache."""
RECORD_DECAYS = (0.8, 0.97, 0.998)
POINTS = torch.tensor(np.array([MOVE_X, MOVE_Y]))


class Example(NamedTuple):
    """One match. Arrays are (round, ...)."""

    scores: Floats
    points: Floats
    forecast: Floats
    their_moves: Longs


class Heads(nn.Module):
    """The heads, and a small network that stands in for the agent's gates while they are fitted."""

    def __init__(self, heads: int, strategies: int) -> None:
        super().__init__()
        weights = 0.3 * torch.randn(heads, STRATEGY_SCORES)
        won, foretold = range(attention.WON, attention.FORETOLD_STREAK), range(attention.FORETOLD + 1, attention.WON)
        for head in range(heads):
            # Each starts out following what has won, and what has foretold, at decays of its own.
            weights[head, won[head % len(won)]] += 2.5
            weights[head, foretold[head % len(foretold)]] += 1
        self.weights, self.biases = nn.Parameter(weights), nn.Parameter(torch.zeros(heads, strategies))
        inputs, last = (len(RECORD_DECAYS) + 1) * (heads + 1), nn.Linear(GATE_WIDTH, heads + 1, bias=False)
        self.gates = nn.Sequential(nn.Linear(inputs, GATE_WIDTH), nn.ReLU(), last)
        last.weight.data *= 0.1

    def votes(self, example: Example) -> Tensor:
        """(round, head, x or y), as `by_attention` gives them."""
        votes, biases = [], BIAS_SCALE * self.biases
        for scores, points in zip(*(torch.from_numpy(each).split(CHUNK) for each in example[:2]), strict=True):
            logits = torch.baddbmm(biases, self.weights.expand(len(scores), -1, -1), scores)
            votes.append(logits.softmax(-1) @ points.mT)
        return torch.cat(votes)

    def loss(self, example: Example) -> Tensor:
        logits = torch.from_numpy(np.log(example.forecast + 1e-6))
        votes = torch.cat([self.votes(example), (logits @ POINTS.T)[:, None] * (2 / 3)], 1)
        records = np.zeros((len(votes), len(RECORD_DECAYS), votes.shape[1]), np.float32)
        _keep_records(votes.detach().numpy(), example.their_moves, records)
        lengths = votes.detach().norm(dim=-1).clamp(max=3)
        gates = 0.3 * self.gates(torch.cat([torch.from_numpy(records).flatten(1), lengths], 1))
        logits = logits + (gates[..., None] * votes).sum(1) @ POINTS
        return nn.functional.cross_entropy(logits, torch.from_numpy(example.their_moves))

    def family(self) -> AttentionFamily:
        return AttentionFamily(strategy_predictors(), self.weights.tolist(), (BIAS_SCALE * self.biases).tolist())


@kernel
def _keep_records(votes: Floats, their_moves: Longs, records: Floats) -> None:
    """How well each vote had foretold the opponent before each round, as the agent's observation says it."""
    for horizon, decay in enumerate(RECORD_DECAYS):
        for vote in range(votes.shape[1]):
            paid, staked = 0.0, 0.0
            for index, move in enumerate(their_moves):
                deviations, x, y = paid / np.sqrt(staked + 0.5), votes[index, vote, 0], votes[index, vote, 1]
                records[index, horizon, vote] = 2 * deviations / (2 + abs(deviations))
                paid, staked = decay * paid + x * MOVE_X[move] + y * MOVE_Y[move], decay * staked + x * x + y * y


def examples(player: CompiledAgent, seed: int) -> Iterator[Example]:
    """Matches without end. Each is written over by the next."""
    rules, rng, plan, predictors = Rules(), Random(seed), BankPlan.new(), strategy_predictors()
    strategies = 3 * len(predictors)
    plan_bank(BankSpec({"": AttentionFamily(predictors, [[0] * STRATEGY_SCORES], [[0] * strategies])}), plan)
    shapes = (STRATEGY_SCORES, strategies), (2, strategies), (3,)
    arrays = [np.zeros((rules.rounds, *shape), np.float32) for shape in shapes]
    example = Example(*arrays, np.zeros(rules.rounds, np.int64))  # type: ignore[call-arg]
    while True:
        opponent = GeneratedEntrant(rng.choices(list(FAMILY_SHARES), list(FAMILY_SHARES.values()))[0])
        seeds = rng.getrandbits(48), rng.getrandbits(48)
        programs = player.program(rules, seeds[0]), opponent.program(rules, seeds[1])
        handles: Any = np.array([program.addresses() for program in programs], Handle.dtype)
        _play(handles, opening_states(rules, seeds), programs[0].memory, plan, Bank.new(), example)
        yield example


@kernel
def _play(
    handles: list[Handle], states: list[MatchState], agent: AgentState, plan: BankPlan, bank: Bank, example: Example
) -> None:
    match, mirror, strategies = states[0], states[1], bank.strategies
    for index in range(len(example.their_moves)):
        update_bank(plan, bank, match)
        for kind in range(STRATEGY_SCORES):
            for strategy in range(example.scores.shape[2]):
                example.scores[index, kind, strategy] = strategies.scores[kind, strategy]
        for strategy in range(example.points.shape[2]):
            example.points[index, 0, strategy] = strategies.x[0, strategy]
            example.points[index, 1, strategy] = strategies.y[0, strategy]
        play_round(match, mirror, next_move(handles[0], match), next_move(handles[1], mirror))
        for move in range(3):
            example.forecast[index, move] = agent.activations.forecast[move]
        example.their_moves[index] = match.their_last


def fit(player: CompiledAgent, matches: int = MATCHES) -> Heads:
    torch.manual_seed(0)
    heads, played = Heads(MAX_HEADS, 3 * len(strategy_predictors())), examples(player, seed=0)
    optimizer = torch.optim.Adam(heads.gates.parameters(), GATE_RATE)
    optimizer.add_param_group({"params": [heads.weights, heads.biases], "lr": HEAD_RATE})
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, matches // BATCH)
    for _ in range(matches // BATCH):
        optimizer.zero_grad()
        for _ in range(BATCH):
            heads.loss(next(played)).backward()
        optimizer.step()
        schedule.step()
    return heads


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", type=load_agent, help="an agent file for rock-paper-scissors")
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    fitted = fit(CompiledAgent(parser.parse_args().agent, max_loss=None)).family()
    arrays = {name: np.round(getattr(fitted, name), 2) for name in ("weights", "biases")}
    write_whole(ATTENTION_FILE, safetensors.numpy.save(arrays))
