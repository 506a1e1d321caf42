import dataclasses
import re
import runpy
import shutil
from pathlib import Path

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from tests.training.test_runs import interrupt_at, weights
from tests.training.tiny import EXAMPLES, LSTM, ONLY_PLAYERS, TINY, tiny
from throwdown import InputError
from throwdown.agents import load_agent
from throwdown.agents.run_folder import checkpoint_agents
from throwdown.training.config.loading import load_config
from throwdown.training.networks import Output
from throwdown.training.ppo import LossBatch
from throwdown.training.run import train
from throwdown.training.run.interruption import Interrupted
from throwdown.training.run.trainer import Trainer

pytestmark = pytest.mark.usefixtures("quick_exports")

LOSSES = EXAMPLES.parent / "losses"
NETWORKS = pytest.mark.parametrize("network", ["network.core=gru", f"network.factory={LSTM}"], ids=["built-in", "own"])


def with_loss(loss, *overrides):
    config = tiny("observation=moves", "steps=512", *overrides)
    return config.model_copy(update={"ppo": config.ppo.model_copy(update={"loss": loss})})


def trained(config, workers=1):
    (trainer := Trainer(config, workers)).train()
    return {name: array.tobytes() for name, array in trainer.weights().items()}


@pytest.mark.parametrize(("example", "curve"), [("neurd", "policy"), ("family", "family")])
def test_an_example_resumes_to_the_same_weights_and_shows_its_curves(tmp_path, example, curve):
    config = load_config(LOSSES / f"{example}.yaml", [*TINY, "steps=1024"])
    with pytest.raises(Interrupted):
        train(config, tmp_path, progress=interrupt_at(512))
    assert weights(train(tmp_path, resume=True)) == trained(config, workers=2)
    assert trained(load_config(config, ["ppo.loss=null"])) != weights(tmp_path)
    assert (tmp_path / "source" / f"{example}.py").is_file()
    assert EventAccumulator(str(tmp_path / "tensorboard")).Reload().Scalars(f"train/{curve}_loss")[-1].step == 1024


def test_a_version_3_run_resumes_with_its_copy_of_the_loss(tmp_path):
    run = shutil.copytree(Path(__file__).parent / "fixtures" / "run-v3", tmp_path / "run")
    assert load_agent(train(run, overrides=["steps=32"], resume=True) / "agent.safetensors").steps == 32
    assert EventAccumulator(str(run / "tensorboard")).Reload().Scalars("train/constant_loss")[-1].value == 7


@NETWORKS
def test_untouched_terms_give_the_weights_of_no_loss(network):
    assert trained(with_loss(lambda batch, output, terms: terms, network)) == trained(with_loss(None, network))


@NETWORKS
def test_the_batch_says_who_played_what_across_the_starts_of_matches(network):
    calls = []

    def spy(batch, output, terms):
        calls.append((batch, output))
        return terms

    players = "league.players=[rock, paper]", "rules=classic:rounds=5", "ppo.sequence=4", "ppo.learning_rate=1e-9"
    trained(with_loss(spy, network, ONLY_PLAYERS, *players))
    for batch, output in calls:
        assert (batch.opponent_names, batch.family_names) == (("rock", "paper"), ("players",))
        assert torch.equal(batch.opponents, batch.opponent_moves) and not batch.families.any()
        assert torch.equal(batch.payoffs, torch.tensor([[0.0, 1, -1], [-1, 0, 1]])[batch.opponents])
        log_probs = output.policy.log_softmax(-1).gather(-1, batch.actions[..., None])[..., 0]
        torch.testing.assert_close(log_probs, batch.old_log_probs, atol=1e-4, rtol=0)
        torch.testing.assert_close(output.value, batch.old_values, atol=1e-4, rtol=0)
    assert (batch.opponents[1:] != batch.opponents[:-1]).any() and batch.step == 512


@pytest.mark.parametrize("factory", ["null", LSTM, "memory", "memory-v2"], ids=["built-in", "own", "memory", "v2"])
def test_in_the_dilemma_each_move_pays_the_learners_own_score(factory):
    batches = []

    def spy(batch, output, terms):
        batches.append((batch, output.policy.softmax(-1)))
        return terms

    league = "league={shares: {generated: 0, zoo: 0}, players: [random]}", "evaluation.against=[]"
    trained(with_loss(spy, "rules=dilemma:rounds=5", f"network.factory={factory}", "steps=256", *league))
    for batch, probs in batches:
        assert torch.equal(batch.payoffs, torch.tensor([[3.0, 5], [0, 1]])[batch.opponent_moves])
        torch.testing.assert_close(batch.rewards, (probs * batch.payoffs).sum(-1), atol=1e-3, rtol=0)
    assert batches


def test_neurd_moves_each_logit_by_its_advantage_unless_it_is_past_the_threshold():
    logits = torch.tensor([[[0.0, 0, 0]], [[-4, 4, 0]], [[4, -4, 0]]], requires_grad=True)
    fields = dict.fromkeys(field.name for field in dataclasses.fields(LossBatch))
    against_rock, zeros = torch.tensor([0.0, 1, -1]).expand(3, 1, 3), torch.zeros(3, 1)
    given = {"masks": torch.ones(3, 1, 3, dtype=bool), "actions": zeros.long(), "old_probs": zeros + 1}
    batch = LossBatch(**fields | given | {"payoffs": against_rock, "advantages": zeros})
    runpy.run_path(LOSSES / "neurd.py")["neurd"](batch, Output(logits, None), {})["policy"].backward()
    # Only differences between logits count. Paper comes back from a probability of 0.0003 at full speed.
    pushes = -3 * (logits.grad - logits.grad[..., :1])[:, 0]
    torch.testing.assert_close(pushes, torch.tensor([[0.0, 1, -1], [0, 0, -1.96], [0, 1.02, -0.98]]), atol=0.03, rtol=0)


@pytest.mark.parametrize(
    ("term", "reason"),
    [
        ("1 / 0", "failed at step 768 at line 4: ZeroDivisionError"),
        ("output.value.mean() * float('nan')", 'gave NaN for "mine" at step 768'),
        ("(0 * output.value).sqrt().mean()", "gave gradients that are NaN or infinite at step 768"),
    ],
)
def test_a_loss_that_fails_is_named_and_its_run_resumes_once_it_is_mended(tmp_path, term, reason):
    text = "def loss(batch, output, terms):\n    if batch.step <= 512:\n        return terms\n    return terms | {%s}\n"
    (file := tmp_path / "mine.py").write_text(text % f"'mine': {term}")
    config, run = with_loss(f"{file}:loss", "steps=1024", "checkpoint_every=512"), tmp_path / "run"
    with pytest.raises(InputError, match=f"the loss .*mine.py:loss {reason}"):
        train(config, run)
    assert [steps for steps, _ in checkpoint_agents(run)] == [512]
    file.write_text(text % "")
    assert weights(train(run, resume=True)) == trained(with_loss(None, "steps=1024"))


@pytest.mark.parametrize(
    ("loss", "reason"),
    [
        (lambda batch, output: {}, r"must take \(batch, output, terms\)"),
        (lambda batch, output, terms: sum(terms.values()), "must return a dict"),
        (lambda batch, output, terms: {"mine": output.value}, 'one number for "mine", not a tensor of'),
        (lambda batch, output, terms: {"mine": 1}, "no term that depends on the network"),
        (lambda batch, output, terms: (batch.advantages.mul_(2), terms)[1], "failed to give gradients"),
        (torch.nn.Linear(1, 1), "has parameters, which would not be trained"),
    ],
)
def test_a_loss_of_the_wrong_form_gets_a_short_reason(loss, reason):
    with pytest.raises(InputError, match=reason):
        trained(with_loss(loss))


def test_options_reach_the_function_as_written_and_a_wrong_one_is_refused():
    def loss(batch, output, terms, Scale):
        raise ValueError(f"given {Scale!r}")

    with pytest.raises(InputError, match=r"given 0\.001"):
        trained(load_config(with_loss(loss), ["ppo.loss_options.Scale=1e-3"]))
    with pytest.raises(InputError, match=r'unknown option "scales" .* did you mean "Scale"'):
        Trainer(load_config(with_loss(loss), ["ppo.loss_options.scales=1"]))


def test_an_output_with_extras_unpacks_into_three_and_keeps_them():
    output = Output(1, 2, extras={"mine": 3})._replace(value=4)
    assert (tuple(output), output.extras, Output(1, 2).extras) == ((1, 4, None), {"mine": 3}, {})


def test_the_page_lists_every_field_of_the_batch():
    page = (Path(__file__).parents[2] / "docs" / "bring-a-loss.md").read_text()
    assert re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE) == [field.name for field in dataclasses.fields(LossBatch)]
