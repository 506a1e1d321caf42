import pytest
from stable_baselines3.common.callbacks import CheckpointCallback
from stable_baselines3.common.vec_env import VecMonitor

from tests.training.tiny import ONLY_PLAYERS, tiny
from throwdown.agents import PolicyPlayer
from throwdown.agents.entrant import agent_entrant
from throwdown.envs import make_vec_env
from throwdown.tournament import evaluate, play_match
from throwdown.training.config.schema import PpoConfig
from throwdown.training.ppo import SequencePPO
from throwdown.training.run.trainer import Trainer


def net_after_training(against, *overrides, base="quick"):
    players = f"league.players=['{against}']"
    trainer = Trainer(tiny("rules=hundred", ONLY_PLAYERS, players, "ppo.learning_rate=2e-2", *overrides, base=base))
    trainer.train()
    player = agent_entrant(trainer.agent(), max_loss=None)
    return evaluate(player, against, trainer.rules, seed=1, exploitability=False)[0].population_return.value


def test_a_task_that_needs_memory_is_learned_with_it_and_not_without():
    """The opponent's last move says nothing of its next, and the agent's own cannot serve as a note without losing."""
    cycle = "cycle:moves=RRRPRRSRPPRPSRSPRSSPPPSPSSS"
    task = "observation=moves:n=1", "network={encoder: 32, hidden: 32}", "steps=60000", "ppo.future_weight=0"
    assert net_after_training(cycle, *task) > 80
    assert net_after_training(cycle, *task, "network.core=none") < 55


def test_plain_ppo_learns_too():
    assert net_after_training("kris", "observation=moves", "ppo.all_action=false", "steps=20000", "ppo.gamma=0.3") > 80


def test_the_stock_baseline_learns_and_is_an_ordinary_agent():
    assert net_after_training("kris", "steps=20000", "network.hidden=16", base="sb3-recurrent") > 60


def test_under_dynamite_it_learns_to_answer_a_habit():
    assert net_after_training("dynamite-on-draw", "rules=dynamite:target=100,sticks=20", "steps=15000") > 25


@pytest.mark.parametrize("wrap", [VecMonitor, lambda env: env])
@pytest.mark.filterwarnings("ignore:The environment is already wrapped")
def test_it_is_an_sb3_algorithm_on_any_vec_env(wrap):
    rules = "dynamite-strict:sticks=2,target=40"
    env = wrap(make_vec_env(32, "cycle:moves=RPS", rules, seed=1))
    model = SequencePPO(env, settings=PpoConfig(sequence=8, gamma=0.3), learning_rate=lambda _: 1e-2, seed=1).learn(
        10_000
    )
    result = play_match(lambda: PolicyPlayer(model), "cycle:moves=RPS", rules, seed=1)
    assert (result.winner, result.faults) == (0, (None, None))
    assert result.score[1] < 8
    assert model.ep_info_buffer[-1]["r"] > 25


def test_sb3s_checkpoint_callback_leaves_players(tmp_path):
    model = SequencePPO(make_vec_env(4, "rock", "hundred"), seed=1)
    model.learn(128, CheckpointCallback(16, str(tmp_path)))
    files = sorted(tmp_path.iterdir())
    assert [file.name for file in files] == ["rl_model_128_steps.safetensors", "rl_model_64_steps.safetensors"]
    assert play_match(files[0], "rock", "hundred").rounds == 100
