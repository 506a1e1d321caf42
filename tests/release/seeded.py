"""Seeded matches, pinned by player, rules and version. `python -m tests.release.seeded` pins raised versions anew."""

import hashlib
import json
from pathlib import Path

from throwdown import play_match
from throwdown.opponents.zoo import bot_names, find_bot

FIXTURES = Path(__file__).parent / "fixtures"
PINS_FILE = FIXTURES / "seeded.json"
PINS = json.loads(PINS_FILE.read_text())


def champion(rules, name="champion"):
    return FIXTURES / f"{name}-{'dynamite' if rules.startswith('dynamite') else 'classic'}.safetensors"


def current_key(key):
    """The key with the player's version as it is now. Only zoo bots declare one."""
    player, rules, _ = key.split()
    return f"{player} {rules} {find_bot(player).version if player in bot_names() else 1}"


def play(key):
    """Against a bot that adapts, and one that uses every move. These two play the same in every release."""
    player, rules, _ = key.split()
    player = champion(rules, player) if player.endswith("champion") else player
    partners = "markov", "generated:pot-mix" if "dynamite" in rules else "generated:patchwork"
    results = [play_match(player, partner, rules, seed=7) for partner in partners]
    return [[*each.score, hashlib.blake2b(b"".join(each.moves), digest_size=6).hexdigest()] for each in results]


if __name__ == "__main__":
    lines = (f"{json.dumps(key)}: {json.dumps(PINS.get(key) or play(key))}" for key in map(current_key, PINS))
    PINS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
