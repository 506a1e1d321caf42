"""The zoo: every bot that a file in this folder declares with `@bot`."""

import contextlib
import functools
import re
from pathlib import Path

from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules
from throwdown.opponents.bot import Bot, ZooEntrant, declared_bot
from throwdown.support.errors import InputError, unknown
from throwdown.support.specs import split_spec

GROUPS = ("zoo", "quiz", "fcc", "about", "kata", "dilemma")
"""`zoo` holds every bot; the others hold those of one contest."""

# Under rock-paper-scissors and Dynamite the groups have `rock`, `paper` and `scissors` for this.
_GROUPED_ONLY_IN_OTHER_GAMES = ("always",)

_DECLARATION = re.compile(r'^@bot\(\s*"([^"]+)"', re.MULTILINE)


@functools.cache
def _modules() -> dict[str, str]:
    """Each bot's module. Reading the files, not importing them, spares a match the cost of the other bots."""
    return {
        name: f"{__name__}.{path.stem}"
        for path in sorted(Path(__file__).parent.glob("[!_.]*.py"))
        for name in _DECLARATION.findall(path.read_text(encoding="utf-8"))
    }


def bot_names() -> list[str]:
    return list(_modules())


def find_bot(name: str) -> Bot:
    if name not in _modules():
        raise unknown("bot", name, _modules())
    return declared_bot(_modules()[name], name)


def all_bots() -> dict[str, Bot]:
    """Every bot by name: the contests' in the order of `GROUPS`, then the rest."""
    order = (*GROUPS, "")
    bots = sorted(map(find_bot, _modules()), key=lambda bot: order.index(bot.group))
    return {bot.name: bot for bot in bots}


def zoo_entrant(spec: str) -> ZooEntrant:
    """A bot by name, in any letter case and with any parameters: `cycle:moves=RRPS`."""
    name, given = split_spec(spec)
    return find_bot(name).entrant(given)


def group_members(group: str, rules: Rules) -> list[Entrant]:
    """Those of a group's bots that can play these rules."""
    if group not in GROUPS:
        raise unknown("group", group, GROUPS)
    members: list[Entrant] = []
    left_out = _GROUPED_ONLY_IN_OTHER_GAMES if rules.game.has_classic_moves else ()
    bots = [bot for bot in all_bots().values() if group in ("zoo", bot.group) and bot.name not in left_out]
    for entrant in map(Bot.entrant, bots):
        with contextlib.suppress(InputError):
            entrant.check_rules(rules)
            members.append(entrant)
    return members
