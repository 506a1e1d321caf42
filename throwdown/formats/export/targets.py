"""The formats that an agent can be written in."""

import keyword
import re
from dataclasses import dataclass

from throwdown.agents.entrant import AgentEntrant
from throwdown.game.rules import Rules, parse_rules
from throwdown.support.errors import InputError, unknown

MAX_NAME_LENGTH = 60

# A class of one of these names would collide with Ruby's own, or the quiz's.
_RUBY_CONSTANTS = re.compile(
    r"Player|Game|ARG[FV]|BEGIN|END|ENV|IO|GC|STD(IN|OUT|ERR)|RUBY_\w+|\w*(Error|Exception)|(Nil|True|False)Class"
    r"|Array|BasicObject|Binding|Class|Comparable|Complex|Data|Dir|Encoding|Enumerable|Enumerator|Errno|Fiber|File"
    r"|Fixnum|Float|Gem|Hash|Integer|Interrupt|Kernel|Marshal|MatchData|Math|Method|Module|Monitor|Mutex|Numeric"
    r"|Object|ObjectSpace|Proc|Process|Queue|Ractor|Random|Range|Rational|Regexp|Set|Signal|String|Struct|Symbol"
    r"|Thread|Time|Warning"
)


@dataclass(frozen=True)
class Target:
    name: str
    language: str
    home_rules: str
    """Its contest's rules."""
    any_moves: bool = False
    """Whether it also holds agents of the other game."""

    def rules_for(self, entrant: AgentEntrant, given: Rules | str | None) -> Rules:
        """The rules to export for: those given, or else the contest's. They must suit both format and agent."""
        home, trained = parse_rules(self.home_rules), entrant.agent.rules
        rules = parse_rules(given or (trained if self.any_moves else home))
        if not self.any_moves:
            for each in (rules, trained):
                each.require_classic_moves(f"the {self.name} format")
        if not self.any_moves and {trained.moves, rules.moves} != {home.moves}:
            misfit = f"the rules {rules.spec} have" if rules.moves != home.moves else f'"{entrant.name}" plays'
            moves = trained.moves if rules.moves == home.moves else rules.moves
            others = [each.name for each in TARGETS if each.any_moves or parse_rules(each.home_rules).moves == moves]
            raise InputError(
                f"the {self.name} format has {home.moves} moves, and {misfit} {moves}; use --format {'|'.join(others)}"
            )
        entrant.check_rules(rules)
        return rules

    def check_name(self, name: str) -> None:
        """The name goes into source code, so only a plain identifier will do."""
        first, described = ("[A-Z]", "a capital letter") if self.language == "ruby" else ("[A-Za-z]", "a letter")
        if len(name) > MAX_NAME_LENGTH or not re.fullmatch(rf"{first}\w*", name, re.ASCII):
            raise InputError(
                f"{name[: MAX_NAME_LENGTH + 1]!r} cannot name a {self.name} bot; use {described}, then ASCII letters, "
                f"digits or underscores, {MAX_NAME_LENGTH} at most"
            )
        if _RUBY_CONSTANTS.fullmatch(name) if self.language == "ruby" else keyword.iskeyword(name):
            raise InputError(f'"{name}" is a reserved name in the {self.name} format; choose another --name')


TARGETS = (
    Target("fcc", "python", "classic"),
    Target("kaggle", "python", "kaggle"),
    Target("softwire", "python", "dynamite-strict"),
    Target("player", "python", "classic", any_moves=True),
    Target("ruby", "ruby", "classic"),
    Target("c", "c", "hundred"),
)


def target_named(name: str) -> Target:
    for target in TARGETS:
        if target.name == name.lower():
            return target
    names = [target.name for target in TARGETS]
    raise unknown("format", name, names, f"for an export ({', '.join(names)})")
