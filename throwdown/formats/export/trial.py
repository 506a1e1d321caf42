"""Playing a few rounds with an export before it is handed over."""

import logging
import tempfile
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from throwdown.agents.entrant import AgentEntrant, agent_entrant
from throwdown.agents.policies.graph import GraphNetwork
from throwdown.engine.seat import RefereeError
from throwdown.formats.entries import isolation
from throwdown.formats.entries.checking import check_entrant
from throwdown.formats.entries.contests import format_named
from throwdown.formats.entries.loading import load_entries
from throwdown.formats.entries.options import LoadOptions
from throwdown.formats.export.native.platforms import Platform, this_platform
from throwdown.formats.export.targets import Target
from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, option
from throwdown.support.extras import install_command
from throwdown.support.files import write_whole

TRIAL_ROUNDS = 12

_SUFFIXES = {"python": ".py", "javascript": ".js", "ruby": ".rb", "c": ".c"}
_log = logging.getLogger(__name__)


def try_out(content: str | bytes, target: Target, platform: Platform | None, rules: Rules) -> None:
    """Enter it as a tournament would, if this machine can. Raises `InputError` if it then fails to play."""
    file = "entry" + (platform.suffix if platform and target.name == "library" else _SUFFIXES[target.language])
    isolated = isolation.is_available()
    if platform and platform != this_platform():
        _log.info("It was not tried, because it is for %s.", platform.name)
    elif not isolated and target.language != "python":
        _log.info("It was not tried, because only Python entries can be run without a POSIX system.")
    elif target.name == "axelrod" and not find_spec("axelrod"):
        _log.info("It was not tried, because that needs: %s", install_command("axelrod"))
    elif missing := format_named(target.entered_as, target.language).missing_runtime(file):
        _log.info("It was not tried, because %s", missing)
    else:
        with tempfile.TemporaryDirectory(prefix="throwdown-") as folder:
            write_whole(Path(folder, file), content)
            (entrant,) = load_entries(f"{target.entered_as}:{Path(folder, file)}", LoadOptions(in_process=not isolated))
            try:
                _play(entrant, rules)
            except RefereeError as error:
                raise InputError(
                    f"{error}\nThe export was not written. To write it untried, add {option('no-trial')}."
                ) from error


def try_graph(network: GraphNetwork, original: AgentEntrant, rules: Rules) -> None:
    """Play an ONNX model in place of its agent's network."""
    _play(agent_entrant(replace(original.agent, rules=rules, network=network, weights={})), rules)


def _play(entrant: Entrant, rules: Rules) -> None:
    checked = check_entrant(entrant, rules, TRIAL_ROUNDS, seed=0)
    if checked.problem:
        raise InputError(
            f"the export failed its trial match, so it was not written: {checked.problem}\n"
            f"If this machine is the cause, as with an old Node, add {option('no-trial')}."
        )
    _log.info("It played a trial match of %d round%s.", checked.rounds, "s" * (checked.rounds != 1))
    for warning in checked.warnings:
        _log.warning("Note: %s.", warning)
