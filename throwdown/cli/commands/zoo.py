"""`throwdown zoo`."""

from typing import Annotated, Any

from typer import Option

from throwdown.cli import options
from throwdown.cli.printing import print_json, print_table
from throwdown.game.rules import RULE_NAMES, parse_rules
from throwdown.opponents.bot import Bot
from throwdown.opponents.zoo import all_bots

OnlyRules = Annotated[
    str | None,
    Option("--rules", metavar="RULES", help="List only the bots that can play these rules or game."),
]


def command(rules: OnlyRules = None, as_json: options.Json = False) -> None:
    """List the built-in bots. Give a bot parameters as in cycle:moves=RRPS."""
    bots = list(all_bots().values())
    if rules is not None:
        chosen = parse_rules(rules)
        bots = [bot for bot in bots if bot.can_play(chosen)]
    if as_json:
        print_json([_as_json(bot) for bot in bots])
    else:
        print_table(["Bot", "Group", "Rules", "Behaviour"], map(_as_row, bots))


def _as_row(bot: Bot) -> list[str]:
    defaults = ", ".join(f"{key}={parameter.default}" for key, parameter in bot.parameters.items())
    behaviour = f"{bot.description} ({defaults})" if defaults else bot.description
    return [bot.name, bot.group, bot.plays.value, behaviour]


def _as_json(bot: Bot) -> dict[str, Any]:
    return {
        "name": bot.name,
        "group": bot.group or None,
        "source": bot.source,
        "version": bot.version,
        "description": bot.description,
        "rules": [name for name in RULE_NAMES if bot.can_play(parse_rules(name))],
        "parameters": {
            key: {"default": each.default, "meaning": each.meaning, "low": each.low, "high": each.high}
            for key, each in bot.parameters.items()
        },
    }
