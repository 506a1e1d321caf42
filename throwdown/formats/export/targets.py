"""The formats that an agent can be written in."""

import keyword
import re
from dataclasses import dataclass

from throwdown.agents.entrant import AgentEntrant
from throwdown.formats.entries.format import require_two_moves
from throwdown.game.rules import Rules, parse_rules
from throwdown.support.errors import InputError, option, unknown

MAX_NAME_LENGTH = 60

_WITHOUT_CONTEST = ("player", "axelrod", "html", "onnx")
_FOR_ANY_GAME = "player|kaggle|js|library, or native ruby"
# A class of one of these names would collide with Ruby's own, a library's that the export loads, or the referee's.
_RUBY_CONSTANTS = re.compile(
    r"Player|Game|ARG[FV]|BEGIN|END|ENV|IO|GC|STD(IN|OUT|ERR)|RUBY_\w+|\w*(Error|Exception)|(Nil|True|False)Class"
    r"|Array|BasicObject|Binding|Class|Comparable|Complex|Data|Dir|Encoding|Enumerable|Enumerator|Errno|Fiber|File"
    r"|Fixnum|Float|Gem|Hash|Integer|Interrupt|Kernel|Marshal|MatchData|Math|Method|Module|Monitor|Mutex|Numeric"
    r"|Object|ObjectSpace|Proc|Process|Queue|Ractor|Random|Range|Rational|Regexp|Set|Signal|String|Struct|Symbol"
    r"|Thread|Time|Warning|Bignum|CROSS_COMPILING|ConditionVariable|DATA|DidYouMean|ErrorHighlight|FileTest"
    r"|MonitorMixin|RbConfig|Refinement|RubyVM|SizedQueue|StopIteration|SyntaxSuggest|SystemExit|TOPLEVEL_BINDING"
    r"|ThreadGroup|TracePoint|UnboundMethod|UnicodeNormalize|RUBYGEMS_\w+|(Simple)?Delegator|Etc|Fiddle|FileUtils"
    r"|Tempfile|StandInGame|SeededFromTheSeat"
)


@dataclass(frozen=True)
class Target:
    """A format that an agent can be exported in."""

    name: str
    language: str
    home_rules: str
    """Its contest's rules. Where it has no contest, they only choose between the champions."""
    any_moves: bool = False
    """Whether it holds agents of any game."""
    extra: str = ""
    """The optional part of Throwdown that writing it needs: `native` or `onnx`."""
    referee: str = ""
    """The contest's format, where that has another name."""

    @property
    def entered_as(self) -> str:
        return self.referee or self.name

    def rules_for(self, entrant: AgentEntrant, given: Rules | str | None) -> Rules:
        """The rules to export for: those given, the contest's, or else the agent's. They must suit format and agent."""
        home, trained = parse_rules(self.home_rules), entrant.agent.rules
        if entrant.agent.plays_any_table and given:
            trained = parse_rules(given)
        fits_contest = self.name not in _WITHOUT_CONTEST and _suits(entrant, home)
        rules = parse_rules(given or (trained if self.any_moves and not fits_contest else home))
        has_any_moves = self.any_moves and not (self.name == "kaggle" and rules.has_dynamite)
        if not has_any_moves and not (rules.game.has_classic_moves and trained.game.has_classic_moves):
            game = trained if rules.game.has_classic_moves else rules
            known = "Dynamite" if home.has_dynamite else "rock-paper-scissors"
            raise InputError(
                f"the {self.name} format knows only {known}, not the game {game.name}; "
                f"use {option('format')} {_FOR_ANY_GAME}"
            )
        if not has_any_moves and {trained.moves, rules.moves} != {home.moves}:
            misfit = f"the rules {rules.spec} have" if rules.moves != home.moves else f'"{entrant.name}" plays'
            moves = trained.moves if rules.moves == home.moves else rules.moves
            others = [
                each.name for each in TARGETS if not each.any_moves and parse_rules(each.home_rules).moves == moves
            ]
            raise InputError(
                f"the {self.name} format has {home.moves} moves, and {misfit} {moves}; "
                f"use {option('format')} {'|'.join(others)}|{_FOR_ANY_GAME}"
            )
        if home.moves == 2:
            require_two_moves(f"the {self.name} format", rules, self.home_rules)
        entrant.check_rules(rules)
        return rules

    def check_name(self, name: str) -> None:
        """The name goes into source code, so only a plain identifier will do. A page only shows it."""
        if self.name == "html":
            if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME_LENGTH):
                raise InputError(f"{option('name')} must be one line of {MAX_NAME_LENGTH} characters at most")
            return
        first, described = ("[A-Z]", "a capital letter") if self.language == "ruby" else ("[A-Za-z]", "a letter")
        if len(name) > MAX_NAME_LENGTH or not re.fullmatch(rf"{first}\w*", name, re.ASCII):
            raise InputError(
                f"{name[: MAX_NAME_LENGTH + 1]!r} cannot name a bot in the {self.name} format; use {described}, then "
                f"ASCII letters, digits or underscores, {MAX_NAME_LENGTH} at most"
            )
        if self._reserves(name):
            raise InputError(f'"{name}" is a reserved name in the {self.name} format; choose another {option("name")}')

    def _reserves(self, name: str) -> bool:
        """Only where the name becomes a class's can it collide."""
        if self.language == "ruby":
            return _RUBY_CONSTANTS.fullmatch(name) is not None
        return self.name in ("softwire", "player", "axelrod") and (keyword.iskeyword(name) or name == "make_move")


def _suits(entrant: AgentEntrant, rules: Rules) -> bool:
    try:
        entrant.check_rules(rules)
    except InputError:
        return False
    return rules.moves == 2 or entrant.agent.plays_any_table or entrant.agent.rules.game == rules.game


TARGETS = (
    Target("fcc", "python", "classic"),
    Target("kaggle", "python", "kaggle", any_moves=True),
    Target("softwire", "python", "dynamite-strict"),
    Target("player", "python", "classic", any_moves=True),
    Target("ruby", "ruby", "classic"),
    Target("c", "c", "hundred"),
)
"""The formats that need no extra."""
ALL_TARGETS = (
    *TARGETS,
    Target("js", "javascript", "dynamite-strict", any_moves=True, extra="native", referee="softwire"),
    Target("library", "", "hundred", any_moves=True, extra="native", referee="c"),
    Target("html", "javascript", "classic", any_moves=True, extra="native", referee="softwire"),
    Target("axelrod", "python", "dilemma", any_moves=True),
    Target("pltw", "python", "pltw", any_moves=True),
    Target("carykh", "python", "carykh", any_moves=True),
    Target("onnx", "", "classic", any_moves=True, extra="onnx"),
)
_NATIVE_RUBY = Target("ruby", "ruby", "classic", any_moves=True, extra="native")


def target_named(name: str, native: bool = False) -> Target:
    """`native` asks for a format that needs no Python."""
    by_name = {target.name: target for target in ALL_TARGETS} | ({"ruby": _NATIVE_RUBY} if native else {})
    if name.lower() not in by_name:
        raise unknown("format", name, by_name, f"for an export ({', '.join(by_name)})")
    target = by_name[name.lower()]
    if native and target.extra != "native":
        raise InputError(
            f"the {target.name} format has no {option('native', True)} form; use {option('format')} ruby, js or library"
        )
    return target
