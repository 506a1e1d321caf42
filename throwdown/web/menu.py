"""What the page may choose from. It sends back keys of this menu, never names, paths or URLs to load."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from throwdown.game.entrant import Entrant
from throwdown.game.rules import RULE_SETS, Rules
from throwdown.opponents.zoo import all_bots
from throwdown.roster import PlayerLike, resolve, told_apart
from throwdown.support.errors import InputError, unknown

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions


@dataclass(frozen=True)
class Choice:
    key: str
    section: str
    entrant: Entrant


class Menu:
    def __init__(self, players: Sequence[PlayerLike], rules: Rules, options: "LoadOptions | None" = None) -> None:
        """`players` join the built-in ones, and `rules` come before the standard rule sets."""
        self.rule_sets = {each.spec: each for each in (rules, *RULE_SETS.values())}
        self.named = told_apart([entrant for player in players for entrant in self._load(player, options)])
        self._choices = {
            spec: {choice.key: choice for choice in self._choices_under(each)} for spec, each in self.rule_sets.items()
        }

    def rules(self, spec: str) -> Rules:
        if spec not in self.rule_sets:
            raise unknown("rule set", spec, self.rule_sets)
        return self.rule_sets[spec]

    def entrant(self, key: str, spec: str) -> Entrant:
        if key not in self._choices[spec]:
            raise unknown("player", key, self._choices[spec], f"under the rules {spec}")
        return self._choices[spec][key].entrant

    def as_json(self) -> list[dict[str, Any]]:
        return [
            {
                "spec": spec,
                "rounds": rules.rounds,
                "target": rules.target,
                "players": [
                    {"key": choice.key, "name": choice.entrant.name, "section": choice.section}
                    for choice in self._choices[spec].values()
                ],
            }
            for spec, rules in self.rule_sets.items()
        ]

    def _load(self, player: PlayerLike, options: "LoadOptions | None") -> list[Entrant]:
        """A player that cannot play the first rule set is still welcome if it can play another."""
        refusals = []
        for rules in self.rule_sets.values():
            try:
                return resolve([player], rules, options)
            except InputError as refusal:
                refusals.append(refusal)
        raise refusals[0]

    def _choices_under(self, rules: Rules) -> Iterator[Choice]:
        for index, entrant in enumerate(self.named):
            with contextlib.suppress(InputError):
                entrant.check_rules(rules)
                yield Choice(f"named-{index}", "Yours", entrant)
        yield from _built_in("champion", "Agents", rules)
        # Some bots take a while to prepare for a rule set, so here they are only asked what they claim.
        yield from (Choice(bot.name, "Zoo", bot.entrant()) for bot in all_bots().values() if bot.can_play(rules))
        yield from _built_in("roshambo", "RoShamBo", rules)


def _built_in(name: str, section: str, rules: Rules) -> list[Choice]:
    """None, if they are not installed or cannot play these rules."""
    try:
        return [Choice(entrant.name, section, entrant) for entrant in resolve([name], rules)]
    except InputError:
        return []
