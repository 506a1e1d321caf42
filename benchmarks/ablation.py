"""What each ingredient adds: train with one thing changed, and score on opponents that training never met.

python benchmarks/ablation.py [SEED], about 20 minutes on one core.
"""

import sys
import tempfile
from pathlib import Path

from throwdown.agents import Agent, AgentEntrant
from throwdown.tournament import evaluate
from throwdown.training.config_file import load_config
from throwdown.training.run.trainer import Trainer

SEED = int(sys.argv[1]) if len(sys.argv) > 1 else 1
PLAIN_BOTS = ["fcc", "markov", "bandit", "switcher", "ngram"]
STRONG_BOTS = ["iocaine", "ensemble"]
# Each column's opponents, and the matches against each.
COLUMNS = {
    "Generated": ("generated", 60),
    "Held-out zoo": (PLAIN_BOTS, 10),
    "Held-out strong": (STRONG_BOTS, 100),
    "RoShamBo": ("roshambo", 12),
}
BASE = [
    "steps=2e6",
    "observation=predictors:bank=large",
    "league.players=[]",
    f"seed={SEED}",
    "network={encoder: 64, hidden: 32}",
    "ppo.matches=256",
    "ppo.minibatches=1",
    "ppo.learning_rate=2e-3",
    "league.shares={generated: 0.65, zoo: 0.15, players: 0.1, current: 0.05, snapshots: 0.15}",
    "league.snapshot_every=250000",
    f"league.hold_out={[*PLAIN_BOTS, *STRONG_BOTS, 'lookahead']}",
]


def trained(*changes: str) -> Agent:
    trainer = Trainer(load_config("champion", [*BASE, *changes]))
    trainer.train()
    return trainer.agent()


def report(name: str, agent: Agent, max_loss: float | None = 10) -> None:
    player = AgentEntrant(agent, max_loss=max_loss)
    returns = (
        evaluate(player, against, matches=matches, seed=0, exploitability=False)[0].population_return
        for against, matches in COLUMNS.values()
    )
    print(f"| {name} | {' | '.join(format(each, '.0f') for each in returns)} |", flush=True)


def with_exploiter(victim: Agent) -> Agent:
    """A league that also holds an agent trained to beat `victim` and nothing else."""
    with tempfile.TemporaryDirectory() as folder:
        victim.save(target := Path(folder, "victim.safetensors"))
        alone = "league.shares={generated: 0, zoo: 0, current: 0, snapshots: 0}"
        exploiter = trained(f"start_from={target}", f"league.players=['{target}:max_loss=off']", alone, "steps=1e6")
        exploiter.save(opponent := Path(folder, "exploiter.safetensors"))
        return trained(f"league.players=['{opponent}:max_loss=off']")


if __name__ == "__main__":
    print(f"| Agent | {' | '.join(COLUMNS)} |\n|---|{'---:|' * len(COLUMNS)}")
    report("Everything", base := trained())
    report("No self-play", trained("league.shares.current=0", "league.shares.snapshots=0"))
    report("Snapshots drawn evenly", trained("league.prioritise=false"))
    report("With an exploiter in the league", with_exploiter(base))
    report("No guard", base, max_loss=None)
    report("No recurrence", trained("network.core=none"))
    report("No generated bots", trained("league.shares.generated=0"))
    report("The small bank", trained("observation=predictors:bank=small"))
    report("No bank: the last two moves", trained("observation=moves"))
