"""What the page may choose from. It sends back keys of this menu, never paths or URLs to load."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from throwdown.game.entrant import Entrant
from throwdown.game.payoffs import CLASSIC
from throwdown.game.rules import RULE_NAMES, Rules, parse_rules
from throwdown.opponents.zoo import all_bots
from throwdown.roster import PlayerLike, resolve, told_apart
from throwdown.support.errors import InputError, unknown

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions

YOURS = "yours:"
"""Starts the key of a player named on the command line. The rest is its name, so a key outlasts a restart."""


@dataclass(frozen=True)
class Choice:
    key: str
    section: str
    entrant: Entrant

    def to_json(self) -> dict[str, str]:
        return {"key": self.key, "name": self.entrant.name, "section": self.section}

    @property
    def file(self) -> Path | None:
        return getattr(self.entrant, "path", None)


class _Origin(NamedTuple):
    """Where one of the user's players was when it was last seen."""

    argument: int
    """The place of the argument that named it."""
    file: Path | None
    company: frozenset[str]
    """The keys of all the user's players at the time."""


class Menu:
    def __init__(self, players: Sequence[PlayerLike], rules: Rules, options: "LoadOptions | None" = None) -> None:
        """`players` join the built-in ones, and `rules` come before the standard rule sets."""
        self.rule_sets = {rules.spec: rules} | {name: parse_rules(name) for name in RULE_NAMES if name != rules.spec}
        self._players, self._options = players, options
        self._loaded = [self._load(player) for player in players]
        self._known: dict[str, _Origin] = {}
        self._remember()
        self._built_in = {spec: list(_built_in_choices(each)) for spec, each in self.rule_sets.items()}

    def rules(self, spec: str) -> Rules:
        if spec not in self.rule_sets:
            raise unknown("rule set", spec, self.rule_sets)
        return self.rule_sets[spec]

    def choose(self, key: str, spec: str) -> Choice:
        """One of the user's own is read afresh, since its file may have been edited, and followed if it is renamed."""
        if known := self._known.get(key):
            self._loaded[known.argument] = self._load(self._players[known.argument])
            self._remember()
            key = self._successor(key, known)
        for choice in self._choices(spec):
            if choice.key == key:
                return choice
        raise InputError(f'unknown player "{key.removeprefix(YOURS)[:100]}": the menu for {spec} does not offer it now')

    def runs_in_process(self, key: str) -> bool:
        return key.startswith(YOURS) and self._options is not None and self._options.in_process

    def as_json(self) -> list[dict[str, Any]]:
        return [
            {
                "spec": spec,
                "rounds": rules.rounds,
                "target": rules.target,
                "players": [choice.to_json() for choice in self._choices(spec)],
            }
            for spec, rules in self.rule_sets.items()
        ]

    def _load(self, player: PlayerLike) -> list[Entrant]:
        """A player that cannot play the first rule set is still welcome if it can play another."""
        refusals = []
        for rules in self.rule_sets.values():
            try:
                return resolve([player], rules, self._options)
            except InputError as refusal:
                refusals.append(refusal)
        raise refusals[0]

    def _remember(self) -> None:
        named = list(self._named())
        company = frozenset(choice.key for _, choice in named)
        self._known |= {choice.key: _Origin(index, choice.file, company) for index, choice in named}

    def _successor(self, key: str, known: _Origin) -> str:
        """A class goes by its own name, but a file that is broken goes by the file's."""
        choices = [choice for _, choice in self._named()]
        if known.file is None or any(choice.key == key for choice in choices):
            return key
        in_file = [choice for choice in choices if choice.file == known.file]
        if len(new := [choice for choice in in_file if choice.key not in known.company]) == 1:
            return new[0].key
        now = f"it has {', '.join(choice.entrant.name for choice in in_file)}" if in_file else "it has no player"
        raise InputError(f'"{key.removeprefix(YOURS)}" is no longer in {known.file.name}; {now}')

    def _named(self) -> Iterator[tuple[int, Choice]]:
        """The user's own players, each with the place of the argument that named it."""
        loaded = [(index, entrant) for index, entrants in enumerate(self._loaded) for entrant in entrants]
        for (index, _), entrant in zip(loaded, told_apart([entrant for _, entrant in loaded]), strict=True):
            yield index, Choice(YOURS + entrant.name, "Yours", entrant)

    def _choices(self, spec: str) -> Iterator[Choice]:
        for _, choice in self._named():
            with contextlib.suppress(InputError):
                choice.entrant.check_rules(self.rule_sets[spec])
                yield choice
        yield from self._built_in[spec]


def _built_in_choices(rules: Rules) -> Iterator[Choice]:
    yield from _if_playable("champion", "Agents", rules)
    if rules.game == CLASSIC:
        yield from _if_playable("memory", "Agents", rules)
    # Some bots take a while to prepare for a rule set, so here they are only asked what they claim.
    yield from (Choice(bot.name, "Zoo", bot.entrant()) for bot in all_bots().values() if bot.can_play(rules))
    yield from _if_playable("roshambo", "RoShamBo", rules)


def _if_playable(name: str, section: str, rules: Rules) -> list[Choice]:
    """None, if they are not installed or cannot play these rules."""
    try:
        return [Choice(entrant.name, section, entrant) for entrant in resolve([name], rules)]
    except InputError:
        return []
