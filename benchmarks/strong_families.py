"""How strong and how costly the strong generated families are, beside the zoo's `iocaine` and `ensemble`.

It prints the table in docs/zoo.md, in about two minutes.
"""

import argparse
import time

import numpy as np

from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules
from throwdown.opponents.generated import STRONG_FAMILIES
from throwdown.roster import resolve, resolve_one
from throwdown.tournament.play.match import run_match

RULES = Rules()
PEERS = "iocaine", "ensemble"


def mean_net(player: Entrant, opponents: list[Entrant], matches: int) -> str:
    scores = np.array(
        [run_match(player, opponents[seed % len(opponents)], RULES, seed).score for seed in range(matches)]
    )
    nets = scores[:, 0] - scores[:, 1]
    return f"{round(nets.mean())} ± {1.96 * nets.std(ddof=1) / np.sqrt(matches):.0f}"


def cpu_seconds(player: Entrant) -> float:
    """Of 50 matches against `random`, with the time to draw each bot."""
    partner = resolve_one("random", RULES)
    mean_net(player, [partner], 2)
    began = time.process_time()
    mean_net(player, [partner], 50)
    return time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=200, help="for each figure")
    parser.add_argument("--agent", default="champion", help="the agent to set them against")
    arguments = parser.parse_args()
    columns = [resolve(name, RULES) for name in (*PEERS, arguments.agent, "generated")]
    peer_seconds = cpu_seconds(resolve_one("ensemble", RULES))
    print("| Player | `iocaine` | `ensemble` | The agent | `generated` | Cost |\n|---|---:|---:|---:|---:|---:|")
    for player in resolve([*(f"generated:{family}" for family in STRONG_FAMILIES), *PEERS], RULES):
        nets = " | ".join(mean_net(player, opponents, arguments.matches) for opponents in columns)
        print(f"| `{player.name}` | {nets} | {cpu_seconds(player) / peer_seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
