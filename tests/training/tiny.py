"""Configs small enough to train in a moment."""

from pathlib import Path

from throwdown.training.config.loading import load_config

EXAMPLES = Path(__file__).parents[2] / "examples" / "networks"
LSTM, TRANSFORMER = f"{EXAMPLES / 'lstm.py'}:Lstm", f"{EXAMPLES / 'transformer.py'}:Transformer"

TINY = [
    "rules=classic:rounds=30",
    "steps=4096",
    "seed=1",
    "checkpoint_every=1024",
    "ppo.matches=32",
    "ppo.sequence=8",
    "network.encoder=8",
    "network.hidden=8",
    "league.shares={generated: 2, zoo: 0, players: 1, current: 1, snapshots: 1}",
    "league.hold_out=[]",
    "league.players=[abbey]",
    "league.snapshot_every=600",
    "league.snapshots_kept=3",
    "evaluation={every: 0, final_matches: 0, against: [rock, abbey]}",
]
ONLY_PLAYERS = "league.shares={generated: 0, zoo: 0, current: 0, snapshots: 0}"


def tiny(*overrides, base="quick"):
    return load_config(base, [*TINY, *overrides])
