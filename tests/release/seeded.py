"""Seeded play, through public names alone. Run against release 0.1.0, this file wrote `fixtures/seeded.json`."""

import hashlib
import json
import tempfile
from pathlib import Path

import gymnasium
import numpy as np

from throwdown.agents import load_agent
from throwdown.envs import make_vec_env, parallel_env
from throwdown.tournament import play_match
from throwdown.training.ppo import SequencePPO
from throwdown.training.run import train

FIXTURES = Path(__file__).parent / "fixtures"
RULE_SETS = ("classic", "hundred", "kaggle", "dynamite", "dynamite-strict")
SIGHTS = [(rules, observation) for rules in ("hundred", "dynamite") for observation in ("moves", "predictors")]


def champion(rules):
    return FIXTURES / f"champion-{'dynamite' if rules.startswith('dynamite') else 'classic'}.safetensors"


def matches(player, rules):
    """Against a bot that adapts, and one that uses every move."""
    player = champion(rules) if player == "champion" else player
    partners = "markov", "generated:pot-mix" if rules.startswith("dynamite") else "generated:patchwork"
    results = [play_match(player, partner, rules, seed=7) for partner in partners]
    return [[*each.score, hashlib.blake2b(b"".join(each.moves), digest_size=6).hexdigest()] for each in results]


def _summary(observations, rewards):
    """Sums under fixed random weights, which any change to a step would move."""
    weights = np.random.default_rng(0).random(np.shape(observations))
    return {"observations": float(np.sum(weights * observations)), "rewards": np.ravel(rewards).tolist()}


def parallel_trajectory(rules, observation):
    env, rng = parallel_env(rules, observation, match_bonus=2), np.random.default_rng(1)
    env.reset(seed=1)
    steps = [env.step({agent: rng.integers(env.action_space(agent).n) for agent in env.agents}) for _ in range(100)]
    return _summary([list(step[0].values()) for step in steps], [step[1]["player_0"] for step in steps])


def gymnasium_trajectory(rules, observation):
    env = gymnasium.make("throwdown/Match-v0", opponents=["zoo"], rules=rules, observation=observation)
    rng = np.random.default_rng(2)
    env.reset(seed=2)
    steps = [env.step(rng.integers(env.action_space.n)) for _ in range(100)]
    return _summary([step[0] for step in steps], [step[1] for step in steps])


def batched_trajectory(rules, observation):
    env = make_vec_env(8, ["zoo", "generated"], f"{rules}:rounds=20", observation, seed=3, stagger=True)
    rng = np.random.default_rng(3)
    env.reset()
    steps = [env.step(rng.integers(env.action_space.n, size=8)) for _ in range(50)]
    return _summary([step[0] for step in steps], [step[1].sum() for step in steps])


TRAJECTORIES = {"parallel": parallel_trajectory, "gymnasium": gymnasium_trajectory, "batched": batched_trajectory}


def _weight_sums(agent):
    return {name: float(np.abs(array).sum()) for name, array in sorted(agent.weights.items())}


def algorithm_run(rules):
    env = make_vec_env(16, ["zoo", "generated"], f"{rules}:rounds=40", "predictors", seed=4)
    return _weight_sums(SequencePPO(env, seed=4).learn(2048).agent())


def league_run(rules):
    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "short.yaml")
        config.write_text(f"rules: {rules}:rounds=40\nsteps: 2048\nppo: {{matches: 16}}\nevaluation: {{every: 0}}\n")
        return _weight_sums(load_agent(train(config, Path(scratch, "run"), seed=5) / "agent.safetensors"))


RUNS = {"algorithm": algorithm_run, "league": league_run}

if __name__ == "__main__":
    from throwdown.roster import resolve

    record = {
        f"match {player} {rules}": matches(player, rules)
        for rules in RULE_SETS
        for player in [*(entrant.name for entrant in resolve(["zoo", "generated"], rules)), "champion"]
    }
    record |= {f"env {name} {' '.join(sight)}": run(*sight) for name, run in TRAJECTORIES.items() for sight in SIGHTS}
    record |= {f"run {name} {rules}": run(rules) for name, run in RUNS.items() for rules in ("classic", "dynamite")}
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
    (FIXTURES / "seeded.json").write_text(f"{{\n{lines}\n}}\n")
