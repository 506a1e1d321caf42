"""Independent learners, and self-play that is shaped."""

import numpy as np
import pytest

import throwdown as td
from tests.training.test_runs import interrupt_at
from tests.training.tiny import tiny
from throwdown.training.ppo.rollout import Rollout
from throwdown.training.run.interruption import Interrupted

NO_TABLES = {"evaluation": {"every": 0, "final_matches": 0}}


def learners_match(rules, folder):
    ppo = {"matches": 64, "sequence": 16, "learning_rate": 0.01, "gamma": 0.5}
    config = {"rules": f"{rules}:rounds=32", "learners": 2, "observation": "moves:n=1", "steps": 100_000, "ppo": ppo}
    td.train(config | {"network": {"encoder": 0, "hidden": 8}} | NO_TABLES, folder, seed=1)
    first, second = (f"{folder}/learner-{number}:max_loss=off" for number in (1, 2))
    return np.mean([td.play_match(first, second, f"{rules}:rounds=32", seed).score for seed in range(30)], axis=0) / 32


def test_two_learners_defect_in_the_dilemma_and_the_curves_show_it(tmp_path):
    assert learners_match("dilemma", tmp_path / "run") == pytest.approx([1, 1], abs=0.15)
    shares = td.curves(tmp_path / "run" / "learner-2").query("curve == 'moves/defect'")["value"]
    assert shares.iloc[-1] > 0.9


def test_two_learners_coordinate_in_the_battle_of_the_sexes(tmp_path):
    assert learners_match("battle", tmp_path / "run").sum() > 0.9 * sum(
        td.parse_rules("battle").game.payoffs[at][at] for at in (0, 1)
    )


def test_two_learners_resume_exactly(tmp_path):
    config = tiny("learners=2", "rules=pennies:rounds=30", "observation=moves")
    td.train(config, tmp_path / "whole")
    with pytest.raises(Interrupted):
        td.train(config, tmp_path / "cut", progress=interrupt_at(1280))
    td.train(config, tmp_path / "cut", resume=True)
    digests = [[td.load_agent(tmp_path / run / f"learner-{n}").digest() for n in (1, 2)] for run in ("whole", "cut")]
    assert digests[0] == digests[1] and digests[0][0] != digests[0][1]


def test_the_alignment_term_is_my_past_advantages_times_the_opponents_present_one():
    rollout, rng = Rollout.blank(np.zeros((1, 2, 1)), 4, 1, 2), np.random.default_rng(0)
    mine, theirs = rng.normal(size=(2, 4))
    rollout.advantages[:], rollout.opponent_advantages[:] = [mine, -mine], [theirs, -theirs]
    rollout.starts[:, 2] = True
    rollout.align_advantages(0.9)
    past = np.array([0, 0.9 * mine[0], 0, 0.9 * mine[2]])
    assert rollout.shaping[0] == pytest.approx(past * theirs / (np.sqrt(np.mean(mine**2)) + 0.125), rel=1e-5)


def test_shaped_self_play_learns_to_cooperate_where_plain_self_play_defects(tmp_path):
    shares = []
    for alignment, steps in (3, 2_000_000), (0, 1_000_000):
        overrides = {"ppo.alignment": alignment, "steps": steps, "evaluation.final_matches": 0}
        run = td.train("dilemma-selfplay", tmp_path / str(alignment), overrides=overrides, seed=1)
        shares.append(td.curves(run).query("curve == 'moves_against_itself/cooperate'")["value"].iloc[-1])
    assert shares[0] > 0.6 > 0.2 > shares[1]


def test_two_learners_cannot_share_a_seat():
    with pytest.raises(td.InputError, match="a seat each"):
        tiny("learners=2", "rules=battle:seat=2")


@pytest.mark.parametrize("observation", ["moves", "predictors"])
def test_an_agent_plays_every_game_of_its_list(observation, tmp_path):
    run = td.train(tiny("rules=[dilemma, chicken]", f"observation={observation}", "steps=256"), tmp_path / "run")
    assert td.play_match(run, "defector", "chicken").rounds == 200
