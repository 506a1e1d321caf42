import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from tests.training.awkward_networks import Counter, Encoder, Stateless, Transposed
from tests.training.test_runs import interrupt_at, weights
from tests.training.tiny import EXAMPLES, LSTM, TRANSFORMER, tiny
from throwdown import InputError
from throwdown.agents import AgentPlayer, load_agent
from throwdown.agents.entrant import agent_entrant
from throwdown.agents.run_folder import checkpoint_agents
from throwdown.engine.seat import Seat
from throwdown.envs import make_vec_env
from throwdown.tournament import evaluate, play_match
from throwdown.training.config.schema import NetworkConfig, PpoConfig
from throwdown.training.networks import onnx_export
from throwdown.training.networks.factory import NetworkFactory
from throwdown.training.ppo import SequencePPO
from throwdown.training.ppo.kinds import kind_of
from throwdown.training.run import train
from throwdown.training.run.interruption import Interrupted
from throwdown.training.run.trainer import Trainer

pytestmark = pytest.mark.usefixtures("quick_exports")

RULES = "dynamite-strict:target=15,sticks=3,noise=0.1"
LEAGUE = f"rules={RULES}", "steps=2048", "league.handicap=0.5", "league.snapshot_noise=0.1"


def own(factory, *overrides):
    return tiny("observation=moves", f"network={{factory: '{factory}', options: {{width: 8}}}}", *overrides)


@pytest.fixture(scope="module")
def resumed_run(tmp_path_factory):
    """Trained from a file that is then deleted, with an interruption on the way."""
    folder = tmp_path_factory.mktemp("own")
    source = shutil.copy(EXAMPLES / "lstm.py", folder / "mine.py")
    config = own(f"{source}:Lstm", *LEAGUE)
    with pytest.raises(Interrupted):
        train(config, folder / "run", progress=interrupt_at(1280))
    train(config, folder / "run", resume=True)
    source.unlink()
    return folder / "run"


def test_a_resumed_run_ends_as_an_unbroken_one_with_other_workers_does(resumed_run):
    unbroken = Trainer(own(LSTM, *LEAGUE), workers=2)
    unbroken.train()
    assert weights(resumed_run) == {name: array.tobytes() for name, array in unbroken.weights().items()}


def test_its_agent_has_the_mix_of_the_torch_module(resumed_run):
    agent = load_agent(resumed_run / "agent.safetensors")
    env = make_vec_env(1, "generated:pot-mix", RULES, seed=1)
    network = kind_of(NetworkFactory(LSTM, {"width": 8})).new_network(env.observation_space.shape[0], 5, None)
    network.import_weights(agent.weights)
    seat = Seat(player := AgentPlayer(agent, max_loss=None), agent.rules, "", 1)
    features, state, done, masked = env.reset(), network.blank_state(1), [False], 0
    while not done[0]:
        masks = torch.as_tensor(env.action_masks()[None])
        outputs, state = network(torch.as_tensor(features[None]), state, np.zeros((1, 1), bool), masks)
        assert seat.choose() >= 0
        assert player.mix == pytest.approx(outputs.log_probs.exp().ravel().tolist(), abs=1e-4)
        assert player.expected == pytest.approx(outputs.log_forecast.exp().ravel().tolist(), abs=1e-4)
        masked += not masks.all()
        features, _, done, _ = env.step(np.array([3 if masks.all() else 0]))
        played = env.batch.matches.states[0]
        seat.tell(max(played["my_last"], 0), max(played["their_last"], 0))
    assert masked


def test_its_agent_plays_without_torch_or_its_source(resumed_run):
    code = "import sys; sys.modules['torch'] = None; from throwdown.cli import main; sys.exit(main(sys.argv[1:]))"
    command = [sys.executable, "-c", code, "match", resumed_run, "rock", "--rules", RULES]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "forfeit" in done.stdout) == (0, False), done.stderr
    assert str(resumed_run.parent).encode() not in load_agent(resumed_run / "agent.safetensors").network.model


def test_its_agent_is_guarded(resumed_run):
    agent, rules = load_agent(resumed_run / "agent.safetensors"), "dynamite:rounds=30,sticks=0"
    water = [
        play_match(agent_entrant(agent, max_loss=limit), "rock", rules, 1).moves[0].count(4) for limit in (0, None)
    ]
    assert water[0] == 0 < water[1]


def test_a_damaged_graph_is_refused_before_any_match(resumed_run):
    agent = load_agent(resumed_run / "agent.safetensors")
    damaged = replace(agent, network=replace(agent.network, model=agent.network.model[:-999]))
    with pytest.raises(InputError, match="ONNX graph does not run"):
        evaluate(agent_entrant(damaged), "rock", RULES)


def test_a_run_from_its_agent_must_name_the_class_itself(resumed_run):
    with pytest.raises(InputError, match=r"name that class in network\.factory"):
        Trainer(tiny(f"rules={RULES}", f"start_from={resumed_run}"))


def test_a_run_from_its_agent_takes_its_options_and_weights(resumed_run):
    trainer = Trainer(tiny(f"rules={RULES}", f"start_from={resumed_run}", f"network.factory={LSTM}"))
    assert weights(resumed_run) == {name: array.tobytes() for name, array in trainer.weights().items()}


def test_a_run_keeps_its_source(resumed_run):
    assert (resumed_run / "source" / "mine.py").read_text() == (EXAMPLES / "lstm.py").read_text()


def test_a_version_2_run_resumes_without_its_game_file_or_its_source(tmp_path):
    run = shutil.copytree(Path(__file__).parent / "fixtures" / "run-v2", tmp_path / "run")
    before = load_agent(checkpoint_agents(run)[-1][1])
    after = load_agent(train(run, resume=True) / "agent.safetensors")
    assert (before.steps, after.steps, after.rules.game.names) == (16, 32, before.rules.game.names)
    assert 0 < abs(after.weights["policy.weight"] - before.weights["policy.weight"]).max() < 0.01


def test_without_the_onnx_extra_a_run_is_refused_and_leaves_no_folder(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxscript", None)
    with pytest.raises(InputError, match=r"pip install .*onnxscript"):
        train(own(LSTM), tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_network_too_large_for_an_agent_file_is_refused_before_it_trains(tmp_path, monkeypatch):
    monkeypatch.setattr(onnx_export, "MAX_FILE_BYTES", 1000)
    with pytest.raises(InputError, match="would take"):
        train(own(LSTM), tmp_path / "run")


@pytest.mark.parametrize("factory", [TRANSFORMER, Stateless, Encoder], ids=["transformer", "stateless", "encoder"])
def test_the_graph_follows_the_module_as_it_trains(tmp_path, factory):
    config = tiny("observation=moves", "steps=512", "ppo.learning_rate=0.1")
    config = config.model_copy(update={"network": NetworkConfig(factory=factory)})
    agent = load_agent(train(config, tmp_path) / "agent.safetensors")
    network = kind_of(config.network_shape()).new_network(19, 3, None)
    network.import_weights(agent.weights)
    features = np.random.default_rng(1).random((6, 1, 19), np.float32)
    output, _ = network.run(torch.as_tensor(features), network.blank_state(1)[0])
    state = agent.network.initial_state
    for row, expected in zip(features, output.policy.detach().numpy(), strict=True):
        policy, _, state = agent.network.run(row, state)
        assert policy == pytest.approx(expected, abs=1e-4)


def test_each_weight_moves_against_its_own_gradient_however_it_is_laid_out():
    model = SequencePPO(make_vec_env(8, "rock", seed=1), NetworkConfig(factory=Transposed), seed=1)
    before = [parameter.detach().clone() for parameter in model.policy.parameters()]
    for old, new in zip(before, model.learn(128).policy.parameters(), strict=True):
        assert torch.equal((old - new).sign(), new.grad.sign())


@pytest.mark.parametrize(
    "factory",
    [LSTM, TRANSFORMER, "memory", "memory-v2", Counter, Encoder],
    ids=["lstm", "transformer", "memory", "memory-v2", "counter", "encoder"],
)
def test_the_update_sees_the_probabilities_that_were_played_across_the_starts_of_matches(factory):
    env = make_vec_env(4, "generated", "well:target=12,rounds=50", "moves:n=4", seed=1, stagger=True)
    model = SequencePPO(env, NetworkConfig(factory=factory), PpoConfig(sequence=90), learning_rate=1e-12, seed=1)
    with torch.no_grad():
        for parameter in model.policy.parameters():
            parameter += 0.1 * torch.randn_like(parameter)
    rollout = model.learn(720).rollout
    inputs = torch.as_tensor(rollout.features).transpose(0, 1), torch.as_tensor(rollout.initial_states)
    outputs, _ = model.policy.network(*inputs, rollout.starts[:, :-1].T, None)
    probs = outputs.log_probs.exp().gather(0, torch.as_tensor(rollout.actions).T[None])[0].T
    assert rollout.starts[:, 1:].sum() > 4
    assert probs.detach().numpy() == pytest.approx(rollout.probs, abs=1e-3)


def test_an_lstm_learns_what_only_memory_can_tell():
    """After one rock, the cycle's next move depends on the move before, which the observation does not show."""
    env = make_vec_env(32, "cycle:moves=RRP", "classic:rounds=16", "moves:n=1", seed=1)
    settings = PpoConfig(sequence=16, learning_rate=0.03, future_weight=0, entropy=0.2)
    model = SequencePPO(env, NetworkConfig(factory=LSTM, options={"width": 16}), settings, seed=1).learn(50_000)
    assert model.rollout.rewards.mean() > 0.9


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("class Lstm", "class Ltsm", 'unknown class "Lstm"'),
        ("width=64", "size=64", 'unknown option "width"'),
        ("import torch\n", "import torch, absent\n", "imported at line 3: ModuleNotFoundError"),
        ("import torch\n", "import (\n", "SyntaxError"),
        ("nn.LSTM(features,", "nn.LSTM(3,", r"in forward at line \d+: RuntimeError"),
        ("self.value(outputs)[..., 0]", "self.value(outputs)", r"must give a value of \(7, 17\), not \(7, 17, 1\)"),
        ("zeros(matches, 2,", "zeros(2, matches,", "with the matches first"),
        ("return output, torch.stack([hidden[0], cell[0]], 1)", "return output", "must end in `return Output"),
        ("cell[0]], 1)", "cell[0]], 1).double()", "gives one of torch.float64"),
        ("self.forecast(outputs))", "self.forecast(outputs).exp_().mul_(2))", "failed to give gradients"),
        ("self.forecast(outputs))", "extras={'mean': outputs.mean()})", r'an extra "mean" of \(7, 17, ...\), not \(\)'),
        ("def initial_state", "def first_state", "initial_state method"),
    ],
)
def test_a_faulty_class_gets_a_short_reason(tmp_path, old, new, reason):
    (tmp_path / "mine.py").write_text((EXAMPLES / "lstm.py").read_text().replace(old, new))
    with pytest.raises(InputError, match=reason):
        Trainer(own(f"{tmp_path / 'mine.py'}:Lstm"))


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("self.policy(outputs)", "self.policy(outputs.flip(0))", "Does it look ahead"),
        ("self.policy(outputs)", "self.policy(outputs).softmax(-1)", "The policy of .* should be logits"),
        ("self.forecast(outputs)", "self.forecast(outputs).softmax(-1)", "The forecast of .* should be logits"),
        ("self.policy(outputs)", "self.policy(outputs).log_softmax(-1)", "^$"),
    ],
)
def test_a_network_that_would_learn_badly_is_warned_of(tmp_path, caplog, old, new, warning):
    (tmp_path / "mine.py").write_text((EXAMPLES / "lstm.py").read_text().replace(old, new))
    Trainer(own(f"{tmp_path / 'mine.py'}:Lstm"))
    assert re.search(warning, caplog.text)
