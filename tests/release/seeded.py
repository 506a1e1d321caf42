"""Seeded play, through public names alone. Run against a release, `python seeded.py FILE` records what is new in it.

It names the released bots one by one, so a bot that is added to the zoo changes nothing here.
"""

import hashlib
import json
import sys
import tempfile
from pathlib import Path

import gymnasium
import numpy as np

from throwdown.agents import load_agent
from throwdown.envs import make_vec_env, parallel_env
from throwdown.roster import resolve
from throwdown.tournament import play_match
from throwdown.training.ppo import SequencePPO
from throwdown.training.run import train

FIXTURES = Path(__file__).parent / "fixtures"
RECORD = {
    key: value for file in sorted(FIXTURES.glob("seeded*.json")) for key, value in json.loads(file.read_text()).items()
}
RULES = ("classic", "hundred", "kaggle", "dynamite", "dynamite-strict", "lizard-spock", "well", "weighted:noise=0.1")
SIGHTS = [(rules, observation) for rules in ("hundred", "dynamite") for observation in ("moves", "predictors")]


def champion(rules, name="champion"):
    return FIXTURES / f"{name}-{'dynamite' if rules.startswith('dynamite') else 'classic'}.safetensors"


def first_bots(rules, generated=True):
    """The first release's zoo, and then its generated families."""
    names = [key.split()[1] for key in json.loads((FIXTURES / "seeded.json").read_text()) if key.endswith(f" {rules}")]
    return [name for name in names if name != "champion" and (generated or not name.startswith("generated:"))]


def matches(player, rules):
    """Against a bot that adapts, and one that uses every move."""
    player = champion(rules, player) if player.endswith("champion") else player
    uses_all = {"dynamite": "generated:pot-mix", "classic": "generated:patchwork", "other": "random"}
    partners = "markov", uses_all["dynamite" if "dynamite" in rules else "classic" if rules in RULES[:3] else "other"]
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
    env = gymnasium.make("throwdown/Match-v0", opponents=first_bots(rules, False), rules=rules, observation=observation)
    rng = np.random.default_rng(2)
    env.reset(seed=2)
    steps = [env.step(rng.integers(env.action_space.n)) for _ in range(100)]
    return _summary([step[0] for step in steps], [step[1] for step in steps])


def batched_trajectory(rules, observation):
    env = make_vec_env(8, first_bots(rules), f"{rules}:rounds=20", observation, seed=3, stagger=True)
    rng = np.random.default_rng(3)
    env.reset()
    steps = [env.step(rng.integers(env.action_space.n, size=8)) for _ in range(50)]
    return _summary([step[0] for step in steps], [step[1].sum() for step in steps])


TRAJECTORIES = {"parallel": parallel_trajectory, "gymnasium": gymnasium_trajectory, "batched": batched_trajectory}


def _weight_sums(agent):
    return {name: float(np.abs(array).sum()) for name, array in sorted(agent.weights.items())}


def algorithm_run(rules):
    env = make_vec_env(16, first_bots(rules), f"{rules}:rounds=40", "predictors", seed=4)
    return _weight_sums(SequencePPO(env, seed=4).learn(2048).agent())


def league_run(rules):
    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "short.yaml")
        later = [
            each.name for each in resolve(["zoo", "generated"], rules) if f"match {each.name} {rules}" not in RECORD
        ]
        sections = {"ppo": {"matches": 16}, "league": {"hold_out": later}, "evaluation": {"every": 0}}
        config.write_text(json.dumps({"rules": f"{rules}:rounds=40", "steps": 2048, **sections}))
        return _weight_sums(load_agent(train(config, Path(scratch, "run"), seed=5) / "agent.safetensors"))


RUNS = {"algorithm": algorithm_run, "league": league_run}


def play(key):
    kind, name, *rest = key.split()
    return matches(name, *rest) if kind == "match" else (TRAJECTORIES | RUNS)[name](*rest)


if __name__ == "__main__":
    players = {rules: [each.name for each in resolve(["zoo", "generated"], rules)] for rules in RULES}
    players["classic"] += [each.name for each in resolve(["strong", "people"], "classic")]
    for rules in "classic", "dynamite":
        players[rules].append("second-champion")
    due = [f"match {player} {rules}" for rules in RULES for player in players[rules]]
    due += [f"env {name} {' '.join(sight)}" for name in TRAJECTORIES for sight in SIGHTS]
    due += [f"run {name} {rules}" for name in RUNS for rules in ("classic", "dynamite")]
    record = {}
    for key in (key for key in due if key not in RECORD):
        record[key] = RECORD[key] = play(key)
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
    Path(sys.argv[1]).write_text(f"{{\n{lines}\n}}\n")
