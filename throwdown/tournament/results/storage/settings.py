"""What a tournament or an evaluation is: its rules, its seed, and who takes part. A folder keeps it as JSON."""

import hashlib
import json
import secrets
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules, stored_rules
from throwdown.support.errors import InputError
from throwdown.support.files import read_bytes
from throwdown.tournament.results.seed_folders import Seed

FORMAT, VERSION = "throwdown-results", 4
SETTINGS_FILE, LOG_FILE, RESULTS_FILE, REPORT_FILE = "settings.json", "matches.jsonl", "results.json", "report.html"
MAX_SETTINGS_BYTES = 100_000_000
RANKINGS = {"league": "points", "score": "score", "rounds": "rounds_won"}
"""The figure that each way of ranking reads."""
DAMAGE = (ValueError, KeyError, TypeError, IndexError, AttributeError, OverflowError, RecursionError)
"""What reading JSON of the wrong shape can raise."""


@dataclass(frozen=True)
class Participant:
    """What results keep of an entrant."""

    name: str
    fingerprint: str
    """It changes when the entrant's play could. A stored match counts only while both players keep theirs."""
    interpreter: str = ""
    """What runs a bot file, which must stay the same too."""
    format: str = ""
    author: str = ""
    weight: float = 1.0
    """As an opponent, in the population return."""
    max_loss: float | None = None
    """What its guard allows, in points, if it has one."""
    trained_rules: Rules | None = None
    trained_against: tuple[str, ...] | None = ()
    """None if that is not known."""
    is_seed: bool = False

    def __post_init__(self) -> None:
        if self.is_seed:
            vars(self)["name"] = Seed(self.name)

    @classmethod
    def of(cls, entrant: Entrant, rules: Rules, weight: float = 1.0) -> "Participant":
        return cls(
            entrant.name,
            entry_fingerprint(entrant, rules),
            getattr(entrant, "interpreter", ""),
            entrant.format,
            entrant.author,
            weight,
            _bound(entrant, rules),
            _only_rules(entrant),
            None if entrant.trained_against is None else tuple(sorted(entrant.trained_against)),
            entrant.is_seed,
        )

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Participant":
        readers: dict[str, Any] = {"weight": float, "max_loss": float, "trained_rules": stored_rules}
        readers |= {"trained_against": lambda names: None if names is None else tuple(names), "is_seed": bool}
        return cls(**{key: readers.get(key, str)(value) for key, value in stored.items()})

    def to_json(self) -> dict[str, Any]:
        stored = {each.name: value for each in fields(self) if (value := getattr(self, each.name)) != each.default}
        return stored | ({"trained_rules": self.trained_rules.to_json()} if self.trained_rules else {})


@dataclass(frozen=True)
class Settings:
    kind: str
    """`tournament` or `evaluation`."""
    rules: Rules
    seed: int
    matches: int
    ranking: str = ""
    """A key of `RANKINGS`, in a tournament."""
    players: tuple[Participant, ...] = ()
    opponents: tuple[Participant, ...] = ()
    """In a tournament there are none but the players."""

    def to_json(self) -> dict[str, Any]:
        described = {"kind": self.kind, "rules": self.rules.to_json(), "seed": self.seed, "matches": self.matches}
        lists = {key: [each.to_json() for each in getattr(self, key)] for key in ("players", "opponents")}
        return {"format": FORMAT, "version": VERSION, **described, "ranking": self.ranking, **lists}


def read_settings(folder: Path) -> Settings | None:
    """None if nothing was ever stored there. Versions 1 and 2 give no ranking and no participants."""
    path = folder / SETTINGS_FILE
    if not path.exists():
        return None
    data = read_bytes(path, MAX_SETTINGS_BYTES)
    try:
        stored = json.loads(data)
        if stored["format"] != FORMAT:
            raise ValueError(stored["format"])
        if stored["version"] <= VERSION:
            return _parsed(stored)
    except DAMAGE as error:
        raise InputError(f"{path} is damaged, or is not Throwdown's") from error
    raise InputError(f"{path} has format version {stored['version']}, newer than {VERSION}; upgrade Throwdown")


def entry_fingerprint(entrant: Entrant, rules: Rules) -> str:
    """An entrant's fingerprint, as short as the log keeps it. If it has none: its address's, and a mark of this run."""
    known = entrant.fingerprint()
    if not known:
        return f"{address_digest(entrant)}-{secrets.token_hex(4)}"
    return _digest(known + entrant.revision(rules))


def address_digest(entrant: Entrant) -> str:
    """Up to format 3, this was all that results knew of a Python class or a URL."""
    return _digest(entrant.address())


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def _only_rules(entrant: Entrant) -> Rules | None:
    """Those that an agent trained under, unless it drew from many."""
    agent = getattr(entrant, "agent", None)
    return None if agent is None or isinstance(agent.config.get("rules"), list) else agent.rules


def _bound(entrant: Entrant, rules: Rules) -> float | None:
    max_loss = getattr(entrant, "max_loss", None)
    return round(max_loss * rules.scale, 9) if max_loss is not None and rules.has_guard else None


def _parsed(stored: dict[str, Any]) -> Settings:
    # Until version 4, every run that was named `seed-N` counted with its folder.
    earlier = {"is_seed": stored["version"] < 4}
    players, opponents = (
        tuple(Participant.from_json(earlier | each) for each in stored.get(key, ())) for key in ("players", "opponents")
    )
    kind, ranking = stored["kind"], stored.get("ranking", "")
    is_sound = kind in ("tournament", "evaluation") and ranking in ("", *RANKINGS)
    if not is_sound or not all(0 < each.weight <= 1 for each in opponents):
        raise ValueError("a setting has a value that is never written")
    rules, seed, matches = stored_rules(stored["rules"]), int(stored["seed"]), int(stored["matches"])
    return Settings(kind, rules, seed, matches, ranking, players, opponents)
