"""The `js` format: the kernel as WebAssembly, inside one script."""

import base64
import json
from typing import Any

from throwdown.agents.decision import AgentSettings
from throwdown.agents.entrant import AgentEntrant
from throwdown.formats.export.adapters.agent_seat import AgentSeat
from throwdown.formats.export.native.building import webassembly
from throwdown.formats.export.native.entry_point import CHOOSE, DECIDE, OUTCOME, PLAY, SYMBOL, TELL
from throwdown.formats.export.native.records import SEAT_OFFSETS, opening_seat, seat_field, without_zeros
from throwdown.formats.export.templates import as_comment, declaration, filled, heading
from throwdown.game.rules import Rules

_STATE_FIELDS = {
    "played": "played",
    "myScore": "my_score",
    "theirScore": "their_score",
    "mySticks": "my_sticks",
    "theirSticks": "their_sticks",
    "myWins": "my_wins",
    "theirWins": "their_wins",
    "myLast": "my_last",
    "theirLast": "their_last",
    "pot": "pot",
    "lastOutcome": "last_outcome",
    "over": "over",
}


def javascript_source(entrant: AgentEntrant, rules: Rules, name: str) -> str:
    """A script that is also safe inside a page's `<script>` element."""
    agent = {
        "name": name,
        "moves": rules.game.names,
        "letters": rules.game.letters,
        "theirMoves": rules.game.mirrored.names,
        "theirLetters": rules.game.mirrored.letters,
        "payoffs": rules.game.payoffs,
        "rules": {
            "spec": rules.spec,
            "rounds": rules.rounds,
            "target": rules.target,
            "sticks": rules.sticks,
            "pot": rules.pot,
            "drawPoints": rules.draw_points,
            "noise": rules.noise,
        },
        "layout": _layout(),
        "opening": _base64(without_zeros(opening_seat(rules))),
        "settings": _base64(without_zeros(entrant.settings(rules))),
        "kernel": _base64(webassembly()),
    }
    fields = "".join(f"  {key}: {json.dumps(value)},\n" for key, value in agent.items())
    return filled(
        "native/player.js",
        heading=as_comment(heading(entrant, rules, name), "// "),
        name=name,
        declaration=declaration(rules),
        agent=f"{{\n{fields}}}".replace("<", "\\u003c"),
    )


def _layout() -> dict[str, Any]:
    state = {key: seat_field(f"match.{field}") for key, field in _STATE_FIELDS.items()}
    return {
        "symbol": SYMBOL,
        "decide": DECIDE,
        "choose": CHOOSE,
        "tell": TELL,
        "play": PLAY,
        "outcome": OUTCOME,
        "settingsBytes": AgentSettings.dtype.itemsize,
        "seatBytes": AgentSeat.dtype.itemsize,
        **SEAT_OFFSETS,
        "state": {key: (offset, dtype.name) for key, (offset, dtype) in state.items()},
    }


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode().rstrip("=")
