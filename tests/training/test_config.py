import re
from pathlib import Path

import pytest

from throwdown import InputError
from throwdown.training.config.loading import bundled_configs, config_text, flattened, load_config
from throwdown.training.config.schema import Config

CLEAN = "steps: 1000000\nppo:\n  learning_rate: 0.0003\n  all_action: false\nleague:\n  hold_out: [fcc]\n"


def loaded(tmp_path, content, *overrides):
    (tmp_path / "my.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_config(tmp_path / "my.yaml", overrides)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("0.0003", "3e-4").replace("1000000", "1_000_000"),
        CLEAN.replace("1000000", "1e6").replace("[fcc]", "fcc"),
        CLEAN.replace("1000000", "01000000").replace("false", "No"),
        CLEAN.replace("learning_rate", "Learning-Rate").replace("ppo", "PPO") + "network:\nalgorithm: PPO\n",
    ],
)
def test_a_config_as_people_write_it_equals_the_clean_one(tmp_path, content):
    config = loaded(tmp_path, content)
    assert (config.steps, config.ppo.learning_rate, config.ppo.all_action) == (1_000_000, 0.0003, False)
    assert config == loaded(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ppo: {lerning_rate: 1}", 'my.yaml: unknown key "lerning_rate" under "ppo"; did you mean "learning_rate"?'),
        ("learning_rate: 1", 'did you mean "ppo.learning_rate"?'),
        ("rules: clasic", 'did you mean "classic"?'),
        ("observation: predictor", 'did you mean "predictors"?'),
        ("steps: 1,000", '"steps" should be a valid integer'),
        ("steps: true", '"steps" should be a number, not true'),
        ("ppo: {gamma: 1}", '"ppo.gamma" should be less than 1'),
        ("ppo: {entropy: .inf}", "finite"),
        ("ppo: 3", '"ppo" should hold keys'),
        ("steps: 1\nSteps: 2", 'line 2: "Steps" is given twice'),
        ("ppo:\n\tgamma: 0", "line 2: indent with spaces"),
        ("a: &a [1]\nb: *a", "aliases"),
        ("- steps", "key: value"),
        ("", "empty"),
        ("version: 5", "config format 5"),
        ("ppo: {loss_options: {weight: 1}}", "ppo.loss_options needs ppo.loss"),
        ("algorithm: sb3-recurrent\nppo: {loss: 'mine.py:loss'}", "ppo.loss needs algorithm: ppo"),
        ("#" * 200_000, "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_config_names_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        loaded(tmp_path, content)


def test_overrides_reach_any_key_and_leave_its_neighbours(tmp_path):
    config = loaded(tmp_path, CLEAN, "ppo.gamma=5e-1", "rules=dynamite:sticks=5", "league.players=[rock, paper]")
    assert (config.ppo.gamma, config.ppo.learning_rate, config.parsed_rules().sticks) == (0.5, 0.0003, 5)
    assert config.league.players == ["rock", "paper"]
    with pytest.raises(InputError, match='`overrides`: unknown key "step"; did you mean "steps"'):
        loaded(tmp_path, CLEAN, "step=1")


@pytest.mark.parametrize("name", bundled_configs())
def test_bundled_configs_load_and_only_one_touches_the_benchmark(tmp_path, name):
    config = load_config(name.upper())
    assert loaded(tmp_path, config_text(config)) == config
    assert ("roshambo" in str([config.league.players, config.evaluation.against])) == (name == "roshambo")


def test_the_reference_lists_every_key_with_its_default():
    page = (Path(__file__).parents[2] / "docs" / "configs.md").read_text()
    rows = re.findall(r"^- \*\*`([\w.]+)`\*\* = `(.*?)`", page, re.MULTILINE)
    assert sorted(key for key, _ in rows) == sorted(flattened(Config().model_dump()))
    assert load_config(Config(), [f"{key}={default}" for key, default in rows]) == Config()
