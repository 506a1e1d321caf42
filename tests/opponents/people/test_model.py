import numpy as np
import pytest
import safetensors.torch
import torch

from scripts.fit_people import PeopleModel, examples, fit, log_loss
from throwdown import InputError, Rules
from throwdown.engine.program import ProgramSeat
from throwdown.opponents.people import MODEL_FILE, PeopleEntrant
from throwdown.opponents.people.model import FEATURES
from throwdown.opponents.people.recordings import load_recordings
from throwdown.tournament import play_match

CHANCE = np.log(3)


@pytest.fixture(scope="module")
def shipped():
    model = PeopleModel(len(load_recordings("people:held_back=false")))
    model.load_state_dict(safetensors.torch.load_file(MODEL_FILE))
    return model.eval()


def net(first, second, seeds=range(10)):
    scores = [play_match(first, second, Rules(rounds=300), seed).score for seed in seeds]
    return np.mean([mine - theirs for mine, theirs in scores])


def test_it_foretells_people_that_it_was_not_fitted_to(shipped):
    assert log_loss(shipped, load_recordings("people:held_back=true")) < CHANCE - 0.25


def test_fitting_learns_from_a_few_people():
    recordings = load_recordings("people:experiment=1,held_back=false")
    assert log_loss(fit(recordings[:20], epochs=2), recordings[20:40]) < CHANCE - 0.2


def test_the_opponent_plays_the_odds_that_were_fitted(shipped):
    recording, seat, odds = load_recordings("people")[0], ProgramSeat(PeopleEntrant("3"), Rules(), 1), []
    for persons, bots in zip(recording.person, recording.bot, strict=True):
        seat.choose()
        odds.append(seat.program.memory.odds / seat.program.memory.odds.sum())
        seat.tell(persons, bots)
    traits = torch.tensor(seat.program.memory.inputs[FEATURES:]).expand(len(odds), -1)
    assert np.allclose(shipped(examples([recording])[0], traits).softmax(1).detach(), odds, atol=1e-4)


def test_it_reacts_to_what_it_is_thrown():
    assert min(net(PeopleEntrant("7"), move) for move in ("rock", "paper", "scissors")) > 30


def test_some_people_are_easier_to_read_than_others():
    assert net("markov", PeopleEntrant("8")) > net("markov", PeopleEntrant("1")) + 15


def test_each_match_draws_a_person():
    seats = [ProgramSeat(PeopleEntrant("1"), Rules(), seed) for seed in range(10)]
    for seat in seats:
        seat.choose()
    assert len({seat.program.memory.inputs[FEATURES:].tobytes() for seat in seats}) > 5


def test_it_plays_only_the_game_that_was_recorded():
    with pytest.raises(InputError, match="only rock-paper-scissors"):
        play_match(PeopleEntrant("1"), "rock", "dynamite")
