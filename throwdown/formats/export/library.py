"""The `library` format, and the Ruby file that carries one."""

import base64
import datetime

from throwdown.agents.decision import AgentSettings
from throwdown.agents.entrant import AgentEntrant
from throwdown.formats.export.adapters.agent_seat import AgentSeat
from throwdown.formats.export.native.building import shared_library
from throwdown.formats.export.native.entry_point import CHOOSE, SYMBOL, TELL
from throwdown.formats.export.native.platforms import Platform
from throwdown.formats.export.native.records import SEAT_OFFSETS, opening_seat, without_zeros
from throwdown.formats.export.templates import as_comment, c_escaped, declaration, filled, heading
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError


def library_bytes(entrant: AgentEntrant, rules: Rules, name: str, author: str, platform: Platform) -> bytes:
    constants = {
        "CHOOSE": CHOOSE,
        "TELL": TELL,
        "SETTINGS_BYTES": AgentSettings.dtype.itemsize,
        "SEAT_BYTES": AgentSeat.dtype.itemsize,
        **{f"{field.upper()}_AT": offset for field, offset in SEAT_OFFSETS.items()},
    }
    source = filled(
        "native/player.c",
        constants="\n".join(f"#define {constant} {value}" for constant, value in constants.items()),
        symbol=SYMBOL,
        letters=rules.game.letters,
        others=rules.game.mirrored.letters,
        declaration=c_escaped(declaration(rules)),
        name=name,
        author=c_escaped(author),
        date=datetime.date.today().isoformat(),
    )
    records = {"settings.bin": entrant.settings(rules), "opening.bin": opening_seat(rules)}
    return shared_library(platform, source, {file: without_zeros(record) for file, record in records.items()}, name)


def native_ruby_source(entrant: AgentEntrant, rules: Rules, name: str, author: str, platform: Platform) -> str:
    if not rules.game.is_symmetric:
        raise InputError(f"the Ruby contest has one list of moves, and the seats of {rules.name} differ")
    moves = zip(rules.game.letters, rules.game.names, strict=True)
    return filled(
        "native/player.rb",
        heading=as_comment(f"{heading(entrant, rules, name)} It needs only Ruby, on {platform.name}.", "# "),
        declaration=declaration(rules),
        name=name,
        moves=", ".join(f'"{letter}" => :"{move}"' for letter, move in moves),
        platform=platform.name,
        suffix=platform.suffix,
        library=base64.b64encode(library_bytes(entrant, rules, name, author, platform)).decode(),
    )
