import pytest

from tests.formats.bots import assert_seeded, fault_of, load, moves_of, needs, write

pytestmark = needs("node")

COPY = "(state.rounds.length ? state.rounds.pop().p2 : 'D')"
BOT = f"class Bot {{ makeMove(state) {{ console.log('R'); return {COPY}; }} }}\n"

COPYCATS = {
    "implicit globals, and code after the export": {
        "bot.js": f"class Bot {{ makeMove(state) {{ return pick(state); }} }}\nmodule.exports = new Bot();\n"
        f"function pick(state) {{ move = {COPY}; return move; }}\nready = true; // the end"
    },
    "bare exports": {"BOT.JS": BOT + "exports = new Bot();"},
    "a promise": {
        "bot.js": f"exports.makeMove = (state) => new Promise((resolve) => setTimeout(() => resolve({COPY}), 1));"
    },
    "an ES module": {"bot.js": f"import fs from 'fs';\n{BOT}export default new Bot();"},
    "made by an index file": {
        "index.js": "const Copier = require('./src/bot');\nmodule.exports = new Copier('D');",
        "src/bot.js": "module.exports = function (first) { this.makeMove = (s) => s.rounds.pop()?.p2 ?? first; };",
    },
    "a base class and data beside and above it": {
        "bots/bot.js": "const Base = require('../lib/base');\nclass Bot extends Base {}\nmodule.exports = new Bot();",
        "lib/base.js": f"require('./first');\n{BOT}module.exports = Bot;",
        "lib/first.json": "{}",
        "run.js": "require('./bots/bot').makeMove({ rounds: [] });",
    },
}


@pytest.mark.parametrize("habit", COPYCATS)
def test_an_entry_is_recognised_and_plays(tmp_path, habit):
    write(tmp_path, COPYCATS[habit])
    entrant = load(tmp_path)
    assert (entrant.format, moves_of(entrant, "WRDS", "dynamite")) == ("softwire", "DWRD")


def with_move(tmp_path, move):
    return load(write(tmp_path, {"bot.js": f"module.exports = {{ makeMove(state) {{ return {move}; }} }};"}))


def test_math_random_follows_the_seed(tmp_path):
    assert_seeded(with_move(tmp_path, "'RPS'[Math.floor(Math.random() * 3)]"))


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        ("state.rounds[0].p1", "TypeError: Cannot read properties of undefined (reading 'p1')\n    at Object.makeMove"),
        ("new Promise(() => {})", "never settled"),
        ("undefined", "invalid move: undefined"),
        ("(", "SyntaxError"),
    ],
)
def test_faults_are_explained(tmp_path, move, expected):
    assert expected in fault_of(with_move(tmp_path, move))
