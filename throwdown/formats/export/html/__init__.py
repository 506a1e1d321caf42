"""The `html` format: one page in which a person plays the agent, with no server and no network."""

import hashlib
from pathlib import Path

from throwdown.agents.entrant import AgentEntrant
from throwdown.agents.names import AGENT_SUFFIX
from throwdown.board import describe_rules, render_page
from throwdown.formats.export.javascript import javascript_source
from throwdown.game.rules import Rules


def shown_name(entrant: AgentEntrant) -> str:
    """Without its parameters, or the folders of whoever exports it."""
    return Path(entrant.name).name.partition(":")[0].removesuffix(AGENT_SUFFIX)


def page_script(entrant: AgentEntrant, rules: Rules) -> str:
    """`rules` are from the agent's seat."""
    return javascript_source(entrant, rules, "ThrowdownAgent")


def html_source(entrant: AgentEntrant, rules: Rules, name: str) -> str:
    """`name` is only shown, so it may be any text."""
    script = page_script(entrant, rules)
    edition = hashlib.blake2b(script.encode(), digest_size=8).hexdigest()
    data = {"name": name, "rules": describe_rules(rules.mirrored), "edition": edition}
    return "".join(render_page(Path(__file__).with_name("play.html"), name=name, script=script, data=data))
