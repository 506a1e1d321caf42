"""The `html` format: one page in which a person plays the agent, with no server and no network."""

from pathlib import Path

from throwdown.agents.entrant import AgentEntrant
from throwdown.board import describe_rules, render_page
from throwdown.formats.export.javascript import javascript_source
from throwdown.game.rules import Rules


def html_source(entrant: AgentEntrant, rules: Rules, name: str) -> str:
    script = javascript_source(entrant, rules, name)
    data = {"name": name, "rules": describe_rules(rules)}
    return "".join(render_page(Path(__file__).with_name("play.html"), name=name, script=script, data=data))
