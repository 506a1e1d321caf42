"""The exports that need no Python. The kernel is built once, and every test here takes it from the cache."""

import ctypes
import json
import subprocess

import numpy as np
import pytest

from tests.formats.export.contest import (
    NATIVE,
    NATIVE_TOLERANCE,
    Turncoat,
    export,
    hard_opponents,
    mixes_of_both,
    product_mixes,
)
from tests.game.test_two_seats import PENALTY
from throwdown import InputError
from throwdown.agents.entrant import champion_entrant
from throwdown.formats import load_entries
from throwdown.formats.export import export_agent
from throwdown.formats.export.native import building
from throwdown.formats.export.native.platforms import platform_named
from throwdown.game.rules import parse_rules
from throwdown.tournament.play.match import play_match

SHORT = parse_rules("classic:rounds=40")
SHORT_DYNAMITE = "dynamite:target=30,sticks=5"
ODD_GAME = {"version": 1, "name": "*/ </script>\\", "rounds": 40, "moves": ["fire ball", "glaçon", "wind"]} | {
    "beats": {"fire ball": {"glaçon": 2}, "glaçon": ["wind"], "wind": ["fire ball"]}
}


def in_node(path, script):
    """The value of a script's last expression, in a sandbox that has only the language's own globals."""
    program = (
        "const [file, script] = process.argv.slice(1), source = require('fs').readFileSync(file, 'utf8');"
        "const value = require('vm').runInNewContext(`${source}; const bot = throwdown.Entry; ${script}`);"
        "console.log(JSON.stringify(value))"
    )
    return json.loads(subprocess.run(["node", "-e", program, path, script], stdout=subprocess.PIPE, check=True).stdout)


def load_library(path):
    library = ctypes.CDLL(path)
    library.GetMove.restype, library.ThrowdownMix.restype = ctypes.c_char, ctypes.c_double
    return library


@pytest.mark.parametrize("format", NATIVE)
@pytest.mark.parametrize("rules", ["classic", "dynamite-strict"])
def test_the_champions_mix_as_in_the_product_over_whole_matches(format, rules, tmp_path):
    champion = champion_entrant(parse_rules(rules), {})
    exported, product = mixes_of_both(champion, format, tmp_path, rules=rules, opponents=hard_opponents())
    assert len(exported) >= 2000 and product.max() > 0.8
    np.testing.assert_allclose(exported, product, rtol=0, atol=NATIVE_TOLERANCE)


@pytest.mark.parametrize("format", NATIVE)
def test_an_agent_of_a_game_file_starts_each_match_afresh(format, untrained, tmp_path):
    agent = untrained(ODD_GAME, core="lstm")
    exported, product = mixes_of_both(agent, format, tmp_path, opponents=[Turncoat(), Turncoat()], dialect="dynamitejs")
    assert exported.shape == (80, 3)
    np.testing.assert_allclose(exported, product, rtol=0, atol=NATIVE_TOLERANCE)


@pytest.mark.parametrize("format", NATIVE)
@pytest.mark.parametrize("rules", ["classic:rounds=40", SHORT_DYNAMITE, "lizard-spock:rounds=40"])
def test_throwdown_enters_an_export_against_itself_and_repeats_the_match(format, rules, untrained, tmp_path):
    path, rules = export(untrained(rules), format, tmp_path, rules)
    (entrant,) = load_entries(str(path))
    first, again = (play_match(entrant, entrant, rules, seed=1) for _ in range(2))
    assert first.faults == (None, None) and first.moves == again.moves
    assert len(set(first.moves[0])) == rules.moves and list(first.moves[0]) != list(first.moves[1])


def test_an_export_of_another_game_is_refused_before_it_forfeits(untrained, tmp_path):
    path, _ = export(untrained("well"), "js", tmp_path, "well")
    with pytest.raises(InputError, match="plays the moves rock, paper, scissors, well"):
        play_match(path, "rock")


def test_the_classic_script_is_under_a_megabyte_and_keeps_to_the_syntax_of_2017(champion, tmp_path):
    """That is what babylon 6, the parser of Softwire's DynamiteJS, reads. Node carries a parser that takes a year."""
    path, _ = export(champion, "js", tmp_path, "classic")
    assert path.stat().st_size < 1_000_000
    parse = "require('internal/deps/acorn/acorn/dist/acorn').parse(fs.readFileSync(0, 'utf8'), { ecmaVersion: 2017 })"
    subprocess.run(["node", "--expose-internals", "-e", parse], input=path.read_bytes(), check=True)


def test_one_script_takes_both_seats(untrained, tmp_path):
    agent = untrained()
    path, _ = export(agent, "js", tmp_path, SHORT)
    script = """
        const seats = [0, 1].map(() => ({ rounds: [], mixes: [] }));
        for (let round = 0; round < 40; round++) {
            const moves = seats.map((seat) => [bot.makeMove(seat), seat.mixes.push(bot.mix)][0]);
            seats.forEach((seat, side) => seat.rounds.push({ p1: moves[side], p2: moves[1 - side] }));
        }
        seats"""
    for seat in in_node(path, script):
        rounds = [("RPS".index(each["p1"]), "RPS".index(each["p2"])) for each in seat["rounds"]]
        np.testing.assert_allclose(seat["mixes"], product_mixes(agent, SHORT, rounds), atol=NATIVE_TOLERANCE)


def test_a_page_plays_the_agents_very_match(untrained, tmp_path):
    agent, rules = untrained("dynamite", "predictors", head="response"), parse_rules(SHORT_DYNAMITE)
    seats = []

    def remembered():
        with agent.player() as player:
            seats.append(player)
        return player

    result = play_match(remembered, Turncoat, rules, seed=3)
    path, _ = export(agent, "js", tmp_path, rules)
    theirs = json.dumps(list(map(int, result.moves[1])))
    script = f"""
        const match = bot.newMatch({seats[0].match.seed});
        {theirs}.map((move) => [match.forecast, (match.play(match.choose(), move), match.state)])"""
    forecasts, states = zip(*in_node(path, script), strict=True)
    assert [state["myLast"] for state in states] == list(result.moves[0])
    assert [state["over"] for state in states[-2:]] == [False, True]
    mine, others = seats[0].match.my_score, seats[0].match.their_score
    assert [states[-1][key] for key in ("myScore", "theirScore", "outcome")] == [mine, others, np.sign(mine - others)]
    np.testing.assert_allclose(forecasts[-1], seats[0].expected, atol=NATIVE_TOLERANCE)


def test_a_script_can_stand_in_a_page_whatever_its_game_is_called(untrained, tmp_path):
    path, _ = export(untrained(ODD_GAME), "js", tmp_path)
    assert "</script" not in path.read_text() and in_node(path, "bot.moves") == ODD_GAME["moves"]


def test_a_script_does_not_repeat_its_moves_when_math_random_does(untrained, tmp_path):
    path, _ = export(untrained(max_loss=0), "js", tmp_path, SHORT)
    script = f"Math.random = () => 0.5; const bot = require({json.dumps(str(path))});"
    script += "Array.from({ length: 40 }, () => bot.makeMove({ rounds: [] })).join('')"
    first, second = (subprocess.run(["node", "-p", script], capture_output=True, check=True).stdout for _ in range(2))
    assert first != second


def test_one_library_follows_many_matches_at_once(untrained, tmp_path):
    agent = untrained()
    library = load_library(export(agent, "library", tmp_path, SHORT)[0])
    # More than it keeps, so that some are played again from their start.
    matches = np.random.default_rng(0).integers(3, size=(12, 6, 2))
    product = [product_mixes(agent, SHORT, rounds.tolist()) for rounds in matches]
    for played in range(6):
        for rounds, mixes in zip(matches, product, strict=True):
            library.GetMove(*(bytes(b"RPS"[move] for move in rounds[:played, side]) for side in (1, 0)))
            np.testing.assert_allclose(list(map(library.ThrowdownMix, range(3))), mixes[played], atol=NATIVE_TOLERANCE)


def test_a_library_says_who_it_is_and_bears_with_its_referee(untrained, tmp_path):
    path, author = tmp_path / "bot.so", 'Zoë "\\n" ??/ @NAME@'
    export_agent(untrained(max_loss=0), "library", path, "Bot", author=author, trial=False)
    library = load_library(path)
    library.GetBotName.restype = library.GetPlayerDetails.restype = library.GetBotDate.restype = ctypes.c_char_p
    library.GetBotVersion.restype = ctypes.c_float
    assert (library.GetBotName(), library.GetPlayerDetails().decode(), library.GetBotVersion()) == (b"Bot", author, 1)
    assert library.GetBotDate().startswith(b"20")
    for histories in [(None, None), (b"RP", None), (b"r?\xff", b"DW"), (b"R", b"RRRR"), (b"R" * 500, b"P" * 500)]:
        assert library.GetMove(*histories) in (b"R", b"P", b"S")

    def openings():
        ctypes.CDLL(None).srand(1)
        return [library.GetMove(b"", b"") for _ in range(40)]

    assert openings() != openings()


@pytest.mark.parametrize("spec", ["classic:rounds=40", SHORT_DYNAMITE])
def test_a_library_plays_on_far_past_the_end_of_its_match(spec, tmp_path):
    """Native code checks no index, so nothing may grow with the match."""
    path, rules = export(champion_entrant(parse_rules(spec), {}), "library", tmp_path, spec)
    library, letters = load_library(path), list(rules.game.letters.encode())
    assert library.GetMove(*map(bytes, np.random.default_rng(0).choice(letters, (2, 5000)).tolist())) in b"RPSW"
    assert sum(map(library.ThrowdownMix, range(rules.moves))) == pytest.approx(1)


@pytest.mark.parametrize(
    ("target", "suffix", "chosen"), [(None, ".DLL", "windows"), (None, ".dylib", "macos"), ("Linux", ".dll", "linux")]
)
def test_the_files_suffix_chooses_the_system_unless_one_is_named(target, suffix, chosen):
    assert platform_named(target, suffix).name == chosen


def test_a_build_is_kept_unless_it_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "cache_root", lambda: tmp_path)
    builds = iter([b"first", b"second"])
    assert [building._cached("kernel", builds.__next__) for _ in range(2)] == [b"first", b"first"]
    (stored,) = tmp_path.glob("**/kernel")
    stored.write_bytes(stored.read_bytes().replace(b"first", b"frost"))
    assert building._cached("kernel", builds.__next__) == b"second"


@pytest.mark.parametrize("format", ["js", "library"])
def test_an_export_for_one_seat_plays_that_seat_and_refuses_the_other(format, tmp_path):
    rules = parse_rules(PENALTY | {"seat": 2})
    path, _ = export(champion_entrant(rules, {}), format, tmp_path, rules)
    assert play_match(path, "always:move=middle", rules, seed=1).score[0] > 70
    with pytest.raises(InputError, match="seat=2"):
        play_match(path, "random", PENALTY)
