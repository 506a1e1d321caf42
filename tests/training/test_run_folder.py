"""What a run stores so that it can be resumed, and what it leaves when it fails."""

import shutil
from pathlib import Path

import pytest
import yaml
from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator

from tests.training.tiny import ONLY_PLAYERS, TINY, tiny
from throwdown import InputError
from throwdown.agents import load_agent
from throwdown.agents.run_folder import checkpoint_agents
from throwdown.training.config.loading import load_config
from throwdown.training.config.schema import FORMAT_VERSION
from throwdown.training.run import train
from throwdown.training.run.curves import curves
from throwdown.training.run.plan import plan_run

FIXTURES = Path(__file__).parent / "fixtures"
GAME = "moves: [yes, no, maybe]\nbeats: {yes: {no: 2}, no: [maybe], maybe: [yes]}\nrounds: 20\n"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stored(source, *overrides):
    plan_run(source, "run", overrides, 1, resume=False).write()


def resumed(source, *overrides):
    return plan_run(source, "run", overrides, None, resume=True)


def test_overrides_are_data_so_they_outlast_a_tool_that_drops_comments():
    stored("quick", "PPO.Learning-Rate=1e-4", "evaluation={every: 0}", "steps=100", "steps=200")
    values = yaml.safe_load(Path("run/config.yaml").read_text())
    assert values["overridden"] == ["ppo.learning_rate", "evaluation", "steps"]
    Path("run/config.yaml").write_text(yaml.safe_dump(values))
    resumed("quick", "checkpoint_every=7").write()
    config = resumed("quick").config
    assert (config.ppo.learning_rate, config.evaluation.every, config.steps) == (1e-4, 0, 200)
    assert (config.checkpoint_every, config.seed) == (7, 1)
    assert load_config("run/config.yaml") == config


@pytest.mark.parametrize("source", ["run", FIXTURES / "run-v1-source.yaml"])
def test_a_version_1_run_with_its_overrides_in_comments_resumes_and_is_migrated(source):
    shutil.copytree(FIXTURES / "run-v1-overridden", "run")
    agent = load_agent(train(source, "run", resume=True) / "agent.safetensors")
    assert (agent.steps, agent.network.hidden) == (32, 2)
    text = Path("run/config.yaml").read_text()
    assert "#" not in text
    assert yaml.safe_load(text)["version"] == FORMAT_VERSION
    assert yaml.safe_load(text)["overridden"] == ["steps", "network.hidden", "ppo", "league.players"]


def test_a_bundled_name_resumes_a_run_that_an_earlier_form_of_it_began():
    shutil.copytree(FIXTURES / "run-v1-overridden", "run")
    assert resumed("Quick").config == resumed("run").config
    with pytest.raises(InputError, match="cannot resume with 9"):
        resumed("quick", "network.hidden=9")


def test_a_run_outlives_its_game_file():
    Path("game.yaml").write_text(GAME)
    own = ["rules=game.yaml:noise=0.1", "observation=moves", "league.players=[random]", "evaluation.against=[]"]
    overrides = [*TINY, ONLY_PLAYERS, *own, "steps=256"]
    train("quick", "run", overrides=overrides)
    Path("game.yaml").unlink()
    rules = resumed("run").config.parsed_rules()
    assert (rules.game.names, rules.game.payoffs[0][1], rules.noise) == (("yes", "no", "maybe"), 2, 0.1)
    assert resumed("quick").config == resumed("quick", *overrides).config == resumed("run").config
    assert load_agent(train("run", overrides=["steps=512"], resume=True) / "agent.safetensors").steps == 512


def test_a_resume_notices_a_game_that_has_changed():
    Path("my.yaml").write_text("rules: game.yaml\nobservation: moves\n")
    Path("game.yaml").write_text(GAME)
    stored("my.yaml")
    Path("game.yaml").write_text(GAME.replace("{no: 2}", "[]"))
    with pytest.raises(InputError, match=r'"rules\.beats\.yes\.no: 2\.0", and cannot resume with none'):
        resumed("my.yaml")
    with pytest.raises(InputError, match="cannot resume with classic"):
        resumed("run", "rules=classic")
    Path("game.yaml").unlink()
    assert resumed("my.yaml").config.parsed_rules().game.payoffs[0][1] == 2


def test_a_network_keeps_its_options_on_a_resume_and_its_file_may_move():
    Path("study").mkdir()
    Path("study/tiny.py").touch()
    Path("study/my.yaml").write_text("network: {factory: 'tiny.py:Tiny'}\nleague: {players: {rock: 3}}")
    stored("study/my.yaml", "network.options.nHeads=2", "league.players.paper=1")
    config = resumed("study/my.yaml").config
    assert (config.network.factory, config.network.options) == ("study/tiny.py:Tiny", {"nHeads": 2})
    assert config.league.players == {"rock": 3, "paper": 1}
    assert resumed("run", "network.factory=new/tiny.py:Tiny").config.network.factory == "new/tiny.py:Tiny"
    for change in "network.factory=study/tiny.py:Other", "network.options.width=8", "league.players.rock=4":
        with pytest.raises(InputError, match="cannot resume with"):
            resumed("run", change)


def test_a_finished_run_is_never_rewritten():
    def files():
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path("run").rglob("[!.]*.*")}

    shutil.copytree(FIXTURES / "run-v2", "run")
    (checkpoint,) = (file.read_bytes() for _, file in checkpoint_agents(Path("run")))
    factory = Path(load_config("run/config.yaml").network.factory).name
    Path(factory.partition(":")[0]).write_text("raise RuntimeError('edited')")
    # It has all these steps, as if it was killed just before it could write its agent.
    assert (train("run", overrides={"steps": 16}, resume=True) / "agent.safetensors").read_bytes() == checkpoint
    before = files()
    train("run", overrides={"network.factory": factory, "evaluation.final_matches": 3}, resume=True)
    with pytest.raises(InputError, match="edited"):
        train("run", overrides={"network.factory": factory, "steps": 32}, resume=True)
    assert files() == before
    shutil.rmtree("run/checkpoints")
    assert (train("run", resume=True) / "agent.safetensors").read_bytes() == checkpoint
    with pytest.raises(InputError, match="with run as its start_from"):
        train("run", overrides={"steps": 32}, resume=True)


def test_a_run_that_fails_before_its_first_checkpoint_keeps_its_config_and_curves():
    def fail(status):
        if status.steps == 512:
            raise InputError("an opponent has gone")

    with pytest.raises(InputError, match="has gone"):
        train(tiny("steps=768"), "run", progress=fail)
    assert not checkpoint_agents(Path("run"))
    events = EventAccumulator("run/tensorboard").Reload()
    assert [event.step for event in events.Tensors("return/per_round")] == [256, 512]
    train("run", resume=True)
    assert [event.step for event in events.Reload().Tensors("return/per_round")] == [256, 512, 768]
    assert list(curves("run").query("curve == 'return/per_round'").step) == [256, 512, 768]


@pytest.mark.parametrize("steps", [0, 256])
def test_a_failed_tensorboard_write_costs_only_the_curves(steps, caplog):
    def block_the_curves(status):
        if status.steps == steps:
            shutil.rmtree("run/tensorboard")
            Path("run/tensorboard").touch()

    train(tiny("steps=768"), "run", progress=block_the_curves)
    assert load_agent("run/agent.safetensors").steps == checkpoint_agents(Path("run"))[-1][0] == 768
    assert caplog.text.count("Cannot write the curves") == 1
