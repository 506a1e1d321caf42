"""Fits the model behind the `people` opponents: `python scripts/fit_people.py` rewrites its file."""

from typing import Any

import numpy as np
import safetensors.numpy
import torch
from torch import Tensor, nn

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Floats, Longs
from throwdown.engine.program import opening_states
from throwdown.game.referee import MatchState, settle
from throwdown.game.rules import Rules
from throwdown.opponents.people import MODEL_FILE, blank_network
from throwdown.opponents.people.model import FEATURES, GUESSES, HIDDEN, TRAITS, observe_as_person
from throwdown.opponents.people.recordings import Recording, load_recordings
from throwdown.predictors.guesses import MOVE_X, MOVE_Y, Guesses
from throwdown.predictors.plan import GuessPlan
from throwdown.support.files import write_whole

EPOCHS, BATCH, LEARNING_RATE, WEIGHT_DECAY, DROPOUT = 20, 512, 4e-3, 0.1, 0.2
ANONYMOUS_SHARE = 0.5
"""How often a round is fitted without its person's traits, so that the network also learns to read a stranger."""


class PeopleModel(nn.Module):
    def __init__(self, persons: int) -> None:
        super().__init__()
        self.traits = nn.Parameter(0.1 * torch.randn(persons, TRAITS))
        self.encoder, self.head = nn.Linear(FEATURES + TRAITS, HIDDEN), nn.Linear(HIDDEN, GUESSES + 3)
        with torch.no_grad():
            self.head.weight *= 0.1
            self.head.bias.zero_()

    def forward(self, features: Tensor, traits: Tensor) -> Tensor:
        """The logits of each move, counted from the person's last."""
        hidden = self.encoder(torch.cat([features, traits], 1)).relu()
        gates, logits = self.head(nn.functional.dropout(hidden, DROPOUT, self.training)).split([GUESSES, 3], 1)
        point = (features[:, : 2 * GUESSES].unflatten(1, (2, GUESSES)) * gates[:, None]).sum(2)
        return logits + point @ torch.tensor([MOVE_X, MOVE_Y])


def examples(recordings: list[Recording]) -> tuple[Tensor, Tensor, Tensor]:
    """For every round: its features, the person's move counted from their last, and which person it was."""
    plan, parts = blank_network().plan, []
    for person, recording in enumerate(recordings):
        moves = np.array([list(recording.person), list(recording.bot)], np.int8)
        features, steps = np.zeros((moves.shape[1], FEATURES), np.float32), np.zeros(moves.shape[1], np.int64)
        guesses: Any = Guesses.new()
        _replay(plan, guesses, opening_states(Rules(), [0]), moves, features, steps)
        parts.append((features, steps, np.full_like(steps, person)))
    every_feature, every_step, persons = (torch.tensor(np.concatenate(part)) for part in zip(*parts, strict=True))
    return every_feature, every_step, persons


@kernel
def _replay(
    plan: GuessPlan, guesses: Guesses, states: list[MatchState], moves: Bytes, features: Floats, steps: Longs
) -> None:
    for index in range(len(steps)):
        steps[index] = (moves[0, index] - observe_as_person(plan, guesses, states[0], features[index])) % 3
        settle(states[0], int(moves[0, index]), int(moves[1, index]))


def fit(recordings: list[Recording], epochs: int = EPOCHS) -> PeopleModel:
    """Its persons are in order, from the hardest to predict to the easiest."""
    torch.manual_seed(0)
    features, steps, persons = examples(recordings)
    model, batches = PeopleModel(len(recordings)), -(-len(steps) // BATCH)
    optimizer = torch.optim.AdamW(model.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, epochs * batches)
    for _ in range(epochs):
        for batch in torch.randperm(len(steps)).tensor_split(batches):
            traits = model.traits[persons[batch]] * (torch.rand(len(batch), 1) > ANONYMOUS_SHARE)
            optimizer.zero_grad()
            nn.functional.cross_entropy(model(features[batch], traits), steps[batch]).backward()
            optimizer.step()
            schedule.step()
    with torch.no_grad():
        losses = nn.functional.cross_entropy(model.eval()(features, model.traits[persons]), steps, reduction="none")
        model.traits[:] = model.traits[(persons.bincount(losses) / persons.bincount()).argsort(descending=True)]
    return model


def log_loss(model: PeopleModel, recordings: list[Recording]) -> float:
    """A round, for people whom it has never met."""
    features, steps, _ = examples(recordings)
    with torch.no_grad():
        return float(nn.functional.cross_entropy(model(features, torch.zeros(len(steps), TRAITS)), steps))


if __name__ == "__main__":
    torch.set_num_threads(1)
    fitted = fit(load_recordings("people:held_back=false"))
    write_whole(MODEL_FILE, safetensors.numpy.save({key: each.numpy() for key, each in fitted.state_dict().items()}))
    print(f"Log loss on the held-back people: {log_loss(fitted, load_recordings('people:held_back=true')):.3f}")
