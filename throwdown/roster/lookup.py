"""What a name stands for. Each kind of player is imported only when named, so that commands start fast."""

import contextlib
import difflib
import logging
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from throwdown.agents.names import SHIPPED, SHIPPED_NAMES, agent_files, checkpoint_files, existing_path
from throwdown.game.entrant import Entrant
from throwdown.game.rules import RULE_SETS, Rules
from throwdown.opponents import zoo
from throwdown.roster.trained import agent_entrants, agents_in
from throwdown.support.errors import CLOSE_ENOUGH, InputError, unknown

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions

GROUPS = (*zoo.GROUPS, "roshambo", "axelrod", "generated", "strong", "people")


def is_group(player: object) -> bool:
    return isinstance(player, str) and player.strip().lower() in GROUPS


def by_spec(spec: str, rules: Rules, options: "LoadOptions | None") -> list[Entrant]:
    """A built-in name comes before a file of that name, which `./name` still reaches."""
    if not spec.strip():
        raise InputError("a player's name is empty")
    if built_in := _built_in(spec, rules):
        if os.path.exists(spec):  # noqa: PTH110
            logging.getLogger("throwdown").info(f'"{spec}" is a built-in name; for yours, write ./{spec}')
        return built_in
    if path := existing_path(spec):
        return at_path(path, options)
    if agents := agent_entrants(agent_files(spec, rules), options):
        return agents

    from throwdown.formats.entries.contests import FORMAT_NAMES

    prefix, colon, _ = spec.partition(":")
    stem, _, last = spec.rpartition(":")
    names_class = "=" not in last and existing_path(stem)
    if names_class or (colon and prefix.lower() in (*FORMAT_NAMES, "https")):
        return _bots(spec, options)
    raise _not_found(spec, FORMAT_NAMES)


def at_path(path: Path, options: "LoadOptions | None") -> list[Entrant]:
    """Anything that training wrote, a bot file, or a folder of bot files and agent files."""
    if agents := agent_entrants(agent_files(path, RULE_SETS["classic"]), options):
        return agents
    try:
        bots = _bots(str(path), options)
        entrants = bots + agents_in(path, bots, options)
    except InputError as error:
        if not (entrants := agents_in(path, [], options)):
            raise
        logging.getLogger("throwdown").info(f"Taking only the agents: {error}")
    for entrant in entrants:
        entrant.in_folder = path.is_dir()
    return entrants


def trained_rules(player: object) -> list[Rules]:
    """The rules that the agents or the model that this names trained under. A shipped agent suits several."""
    if isinstance(player, str | os.PathLike):
        if isinstance(player, str) and player.partition(":")[0].strip().lower() in (*GROUPS, *zoo.bot_names()):
            return []
        # Whatever is wrong with the name is reported when it is resolved.
        with contextlib.suppress(InputError):
            files = agent_files(player, RULE_SETS["classic"], quietly=True)
            return [_read_rules(file.path) for file in files if file.path.parent != SHIPPED]
        return []
    if hasattr(policy := player if hasattr(player, "predict") else getattr(player, "policy", None), "predict"):
        from throwdown.agents.policies.origin import Origin

        player = Origin.of(policy)
    found = getattr(getattr(player, "agent", player), "rules", None)
    return [found] if isinstance(found, Rules) else []


def _read_rules(path: Path) -> Rules:
    from throwdown.agents.agent import read_agent

    return read_agent(path).rules


def from_axelrod(player: object) -> list[Entrant]:
    """An entrant if this is one of the Axelrod library's players or their classes. Asking does not import it."""
    kind = player if isinstance(player, type) else type(player)
    if not issubclass(kind, getattr(sys.modules.get("axelrod"), "Player", ())):
        return []
    from throwdown.formats.entries.axelrod_library import AxelrodEntrant

    return [AxelrodEntrant(player)]


def checkpoints_of(spec: str, options: "LoadOptions | None" = None) -> list[Entrant]:
    """The agent of each checkpoint of a run, or of each run in a folder, oldest first, named `RUN@STEPS`."""
    if not (agents := agent_entrants(checkpoint_files(spec), options)):
        raise InputError(f'"{spec}" is not a run folder with checkpoints')
    return agents


def agent_named(spec: str, rules: Rules) -> Entrant | None:
    """The one agent that a name stands for, if any. It loads no bot, so the name may come from anyone."""
    try:
        files = agent_files(spec, rules)
        return agent_entrants(files)[0] if len(files) == 1 else None
    except InputError:
        return None


def _built_in(spec: str, rules: Rules) -> list[Entrant]:
    name, _, rest = (part.strip().lower() for part in spec.partition(":"))
    if name in zoo.bot_names():
        return [zoo.zoo_entrant(spec)]
    if name in zoo.GROUPS and is_group(spec):
        if members := zoo.group_members(name, rules):
            return members
        raise InputError(f'no bot of the group "{name}" can play the rules {rules.spec}')
    if name == "roshambo":
        from throwdown.opponents.roshambo import RoshamboEntrant, roshambo_names

        return [RoshamboEntrant(bot) for bot in ([rest] if rest else roshambo_names())]
    if name == "axelrod" and not _names_file(spec.partition(":")[2]):
        from throwdown.formats.entries.axelrod_library import axelrod_entrant, axelrod_group

        return [axelrod_entrant(spec.partition(":")[2])] if rest else axelrod_group(rules)
    if name == "generated":
        from throwdown.opponents.generated import GeneratedEntrant, family_shares

        return [GeneratedEntrant(family) for family in ([rest] if rest else family_shares(rules))]
    if name == "strong" and is_group(spec):
        from throwdown.opponents.generated import STRONG_FAMILIES, GeneratedEntrant

        return [GeneratedEntrant(family) for family in STRONG_FAMILIES]
    if name == "people":
        from throwdown.opponents.people import BANDS, PeopleEntrant

        return [PeopleEntrant(band) for band in ([rest] if rest else BANDS)]
    return agent_entrants(agent_files(spec, rules)) if name == "champion" else []


def _names_file(text: str) -> bool:
    """Whether what follows `axelrod:` is a path, perhaps with a class, as after any other format's name."""
    return any(existing_path(path) for path in (text, text.rpartition(":")[0])) or text.lower().endswith(".py")


def _bots(spec: str, options: "LoadOptions | None") -> list[Entrant]:
    from throwdown.formats import LoadOptions, load_entries

    return load_entries(spec, options or LoadOptions())


def _not_found(spec: str, formats: tuple[str, ...]) -> InputError:
    name, _, rest = spec.partition(":")
    if existing_path(name):
        return InputError(f'{name} is not an agent, so it takes no parameters such as "{rest}"')
    if existing_path(rest):
        return unknown("format", name, formats)
    if is_group(name):
        return InputError(f'the group "{name}" takes no parameters; name one of its bots instead')
    path = Path(name)
    if not path.suffix and os.sep not in name:
        return unknown("player", name, [*SHIPPED_NAMES, *GROUPS, *sorted(zoo.bot_names())])
    folder = existing_path(str(path.parent))
    neighbours = {entry.name.lower(): entry for entry in folder.glob("[!.]*")} if folder else {}
    # Only the last parts are compared: a long folder in common would make any two paths look close.
    if close := difflib.get_close_matches(path.name.lower()[:100], neighbours, n=1, cutoff=CLOSE_ENOUGH):
        return InputError(f'there is no file or folder {name[:200]}; did you mean "{neighbours[close[0]]}"?')
    return InputError(f"there is no file or folder {name[:200]}")
