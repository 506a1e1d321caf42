"""Seeded play, through public names alone."""

import hashlib
import json
from pathlib import Path

from throwdown.tournament import play_match

FIXTURES = Path(__file__).parent / "fixtures"
RECORD = {
    key: value for file in sorted(FIXTURES.glob("seeded*.json")) for key, value in json.loads(file.read_text()).items()
}
RULES = ("classic", "hundred", "kaggle", "dynamite", "dynamite-strict", "lizard-spock", "well", "weighted:noise=0.1")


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


def play(key):
    return matches(*key.split()[1:])
