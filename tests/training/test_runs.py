import math
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from tests.training.tiny import TINY, tiny
from throwdown import InputError
from throwdown.agents import load_agent
from throwdown.agents.run_folder import checkpoint_agents
from throwdown.training.league.opponent_pool import OpponentPool
from throwdown.training.ppo.rollout import Rollout
from throwdown.training.run import from_config, train
from throwdown.training.run.interruption import Interrupted
from throwdown.training.run.plan import plan_run


def weights(run):
    return {name: array.tobytes() for name, array in load_agent(run / "agent.safetensors").weights.items()}


def interrupt_at(steps):
    due = {steps}

    def progress(status):
        # Each of two learners reports every step, and a second Ctrl-C stops at once.
        if status.steps in due:
            due.clear()
            signal.raise_signal(signal.SIGINT)

    return progress


@pytest.mark.parametrize(
    "config",
    [
        tiny(),
        tiny("rules=dynamite:target=15,sticks=3", "network.core=lstm", "ppo.minibatches=2", "match_bonus=2"),
        tiny("league.players=[lookahead]"),
        tiny(base="sb3-recurrent"),
    ],
    ids=["classic", "dynamite", "python opponent", "sb3-recurrent"],
)
def test_ctrl_c_and_resume_end_with_the_weights_of_an_unbroken_run(tmp_path, config):
    with pytest.raises(Interrupted):
        train(config, tmp_path / "broken", progress=interrupt_at(1280))
    assert [steps for steps, _ in checkpoint_agents(tmp_path / "broken")] == [1024, 1536]
    resumed = train(config, tmp_path / "broken", resume=True)
    assert weights(resumed) == weights(train(config, tmp_path / "unbroken"))


def test_after_kill_9_a_resumed_run_ends_with_the_same_weights(tmp_path):
    overrides = [*TINY, "steps=6000", "checkpoint_every=256"]
    command = [sys.executable, "-m", "throwdown", "train", "quick", "--out", tmp_path / "killed"]
    with subprocess.Popen([*command, *(f"--set={override}" for override in overrides)]) as process:
        while len(checkpoint_agents(tmp_path / "killed")) < 3 and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert not (tmp_path / "killed" / "agent.safetensors").exists()
    resumed = train("quick", tmp_path / "killed", resume=True)
    assert weights(resumed) == weights(
        train("quick", tmp_path / "unbroken", overrides=[*overrides, "checkpoint_every=1e6"])
    )


@pytest.mark.parametrize("released", [False, True])
def test_a_state_file_with_a_zeroed_tail_is_refused(tmp_path, released):
    if released:
        shutil.copytree(Path(__file__).parent / "fixtures" / "run-v1", tmp_path / "run")
    else:
        train(tiny("steps=256"), tmp_path / "run")
    (state,) = (tmp_path / "run").glob("checkpoints/*/state.safetensors")
    state.write_bytes(state.read_bytes()[:-200] + bytes(200))
    with pytest.raises(InputError, match="missing or damaged"):
        train(tmp_path / "run", overrides=["steps=512"], resume=True)


@pytest.mark.parametrize(
    "override", ["ppo.clip=1e300", "league.shares={zoo: 1e308, generated: 1e308}", "ppo.entropy=1e99"]
)
def test_numbers_that_would_overflow_are_refused(override):
    with pytest.raises(InputError, match="less than or equal"):
        tiny(override)


def test_a_checkpoint_that_was_cut_short_is_passed_over(tmp_path):
    with pytest.raises(Interrupted):
        train(tiny(), tmp_path / "broken", progress=interrupt_at(1024))
    (half := tmp_path / "broken" / "checkpoints" / "step-0000002048").mkdir()
    (half / "state.safetensors").write_bytes(b"cut")
    assert weights(train(tiny(), tmp_path / "broken", resume=True)) == weights(train(tiny(), tmp_path / "unbroken"))


def test_the_seed_decides_the_weights_and_the_workers_do_not(tmp_path):
    config = tiny("ppo.matches=260", "ppo.sequence=4")
    runs = [
        weights(train(config, tmp_path / f"{seed}-{n}", seed=seed, workers=n)) for seed, n in ((1, 1), (1, 3), (2, 1))
    ]
    assert runs[0] == runs[1] != runs[2]


def test_a_run_may_be_given_more_steps_but_not_another_network(tmp_path):
    train(tiny("steps=512"), tmp_path)
    with pytest.raises(InputError, match=r'"network\.hidden: 8", and cannot resume with 9'):
        train(tmp_path, overrides=["network.hidden=9"], resume=True)
    with pytest.raises(InputError, match='"seed: 1", and cannot resume with 9'):
        train(tmp_path, overrides=["seed=9"], resume=True)
    with pytest.raises(InputError, match="is a run; add `resume=True`"):
        train(tmp_path)
    assert load_agent(train(tmp_path, overrides=["steps=1024"], resume=True) / "agent.safetensors").steps == 1024


def test_a_version_1_run_resumes(tmp_path):
    run = shutil.copytree(Path(__file__).parent / "fixtures" / "run-v1", tmp_path / "run")
    before = load_agent(checkpoint_agents(run)[-1][1])
    after = load_agent(train(run, resume=True) / "agent.safetensors")
    assert (before.steps, after.steps) == (16, 32)
    assert 0 < abs(after.weights["head.weight"] - before.weights["head.weight"]).max() < 0.01


def test_it_starts_from_an_agent_and_remembers_whom_that_met(tmp_path):
    first = train(tiny("steps=256"), tmp_path / "first")
    changes = f"start_from={first}", "ppo.learning_rate=1e-9", "network.hidden=3", "league.players=[kris]"
    second = train(tiny("steps=256", *changes), tmp_path / "second", seed=2)
    before, after = (load_agent(run / "agent.safetensors") for run in (first, second))
    assert after.weights["head.weight"] == pytest.approx(before.weights["head.weight"], abs=1e-6)
    assert {"abbey", "kris"} <= set(after.trained_against)
    shutil.rmtree(first)
    assert load_agent(train(second, overrides=["steps=512"], resume=True) / "agent.safetensors").steps == 512


def test_runs_that_start_together_get_a_folder_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def plan_then_be_overtaken(*arguments):
        plan = plan_run(*arguments)
        monkeypatch.setattr(from_config, "plan_run", plan_run)
        train(tiny("steps=256"), seed=1)
        return plan

    monkeypatch.setattr(from_config, "plan_run", plan_then_be_overtaken)
    assert train(tiny("steps=256"), seed=2) == Path("runs/run-2")
    assert [load_agent(f"runs/run-{number}/agent.safetensors").seed for number in (1, 2)] == [1, 2]


def test_a_run_that_is_stopped_before_it_loads_its_players_can_be_resumed(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(OpponentPool, "of", lambda *_: signal.default_int_handler(signal.SIGINT, None))
        train(tiny("steps=256"), tmp_path)
    assert load_agent(train(tmp_path, resume=True) / "agent.safetensors").steps == 256


def test_a_run_that_diverges_says_so_and_saves_no_broken_agent(tmp_path, monkeypatch):
    monkeypatch.setattr(Rollout, "estimate_advantages", lambda rollout, *_: rollout.advantages.fill(math.inf))
    with pytest.raises(InputError, match="diverged"):
        train(tiny(), tmp_path)
    assert not list(tmp_path.glob("**/*.safetensors"))


def test_tensorboard_gets_every_curve_and_the_hyperparameters(tmp_path):
    events = EventAccumulator(str(train(tiny("evaluation.every=2048"), tmp_path) / "tensorboard")).Reload()
    tags = set(events.Tags()["scalars"])
    assert {f"train/{name}" for name in ("policy_loss", "value_loss", "entropy", "prediction_accuracy")} <= tags
    assert {
        f"return/{name}" for name in ("all", "per_round", "generated-table", "players", "current", "snapshots")
    } <= tags
    assert "time/steps_per_second" in tags
    assert [event.step for event in events.Scalars("evaluation_by_bot/abbey")] == [0, 2048, 4096]
    assert b"ppo.learning_rate" in events.PluginTagToContent("hparams")["_hparams_/session_start_info"]
