import pickle

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.game.games import descriptions
from throwdown import InputError, Rules
from throwdown.game import parse_rules
from throwdown.game.rules import stored_rules

WELL = """\
version: 1
moves: [rock, paper, scissors, well]
beats:
  rock: {scissors: 2}
  paper: [rock, well]
  scissors: [paper]
  well: [rock, scissors]
rounds: 500
"""


def rules_of(tmp_path, text, parameters="", encoding="utf-8"):
    (tmp_path / "game.yaml").write_bytes(text.encode(encoding))
    return parse_rules(f"{tmp_path / 'game.yaml'}{parameters}")


def test_a_file_gives_moves_a_table_and_rules(tmp_path):
    rules = rules_of(tmp_path, WELL, ":noise=0.1")
    assert rules.game.payoffs == ((0, -1, 2, -1), (1, 0, -1, 1), (-2, 1, 0, -1), (1, -1, 1, 0))
    assert (rules.moves, rules.rounds, rules.draw_points, rules.has_dynamite) == (4, 500, 0, False)
    assert rules.spec == "game.yaml:rounds=500,noise=0.1"
    assert parse_rules(tmp_path / "game.yaml").game == parse_rules(yaml.safe_load(WELL)).game == rules.game


@pytest.mark.parametrize(("text", "encoding"), [(WELL.replace("\n", "\r\n"), "utf-8-sig"), (WELL.upper(), "utf-16")])
def test_a_file_as_people_save_it_reads_the_same(tmp_path, text, encoding):
    assert rules_of(tmp_path, text, encoding=encoding) == rules_of(tmp_path, WELL)


def test_names_that_yaml_would_take_for_other_things_stay_names(tmp_path):
    game = rules_of(tmp_path, "moves: [yes, no, 010, null]\nbeats: {yes: no, no: [010], 010: [null], null: }").game
    assert game.names == ("yes", "no", "010", "null")
    assert [row.index(1) for row in game.payoffs[:3]] == [1, 2, 3]


def test_a_move_called_null_can_be_beaten(tmp_path):
    assert rules_of(tmp_path, "moves: [one, null]\nbeats: {one: null}").game.payoffs[0] == (0, 1)


@pytest.mark.parametrize(
    ("listed", "beaten"), [("पत्थर", "पत्थर"), ("ค้อน", "ค้อน"), ("cafe\u0301", "Café"), ("İp", "İp"), ("weiß", "Weiß")]
)
def test_names_in_any_script_can_be_looked_up_again(listed, beaten):
    rules = parse_rules({"moves": ["other", listed], "beats": {"other": beaten}})
    assert rules.game.payoffs[0][rules.game.move(rules.game.moves[1].name)] == 1
    assert stored_rules(rules.to_json()) == rules


@pytest.mark.parametrize(
    ("name", "shown"),
    [("Duel", "Duel"), ("classic", "custom-classic"), ("\x1b[1m", "\\x1b[1m"), ("x" * 999, "x" * 100)],
)
def test_a_games_own_name_is_short_safe_and_never_a_built_in_one(name, shown):
    assert parse_rules({"name": name, "moves": ["a", "b"], "beats": {"a": "b"}}).spec == shown


def test_a_letter_never_names_two_moves():
    game = parse_rules({"moves": ["ab", "a"], "beats": {"ab": "a"}}).game
    assert (game.letters, game.parse_moves("BA")) == ("BA", [0, 1])


def test_five_moves_need_not_be_dynamite():
    spock = parse_rules("lizard-spock")
    assert (spock.moves, spock.has_dynamite, spock.game.letters) == (5, False, "RPSLO")
    assert all(sorted(row) == [-1, -1, 0, 1, 1] for row in spock.game.payoffs)
    assert spock.game.move("Spock").counter.name in ("PAPER", "LIZARD")
    assert parse_rules("classic:moves=5").game == parse_rules("dynamite").game


def test_a_file_that_describes_rock_paper_scissors_is_that_game(tmp_path):
    text = "moves: [Rock, Paper, Scissors]\nbeats: {rock: scissors, paper: rock, scissors: paper}"
    assert rules_of(tmp_path, text).game == Rules().game


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("moves: [a, b]\nbeats: {a: [a]}", '"a" cannot beat itself'),
        ("moves: [a, b]\nbeats: {a: [b], b: [a]}", "cannot beat each other"),
        ("moves: [a, b]\nbeats: {a: [b, B]}", "twice"),
        ("moves: [rock, b]\nbeats: {b: [rok]}", 'unknown move "rok".*did you mean "rock"'),
        ("moves: [a, b]\nbeats: {c: [a]}", 'unknown move "c".*the choices are a, b'),
        (f"moves: {list('abcdefghijklmnopqrstuvwxyz')}\nbeats: {{a: b}}", "from 2 to 25, not 26"),
        ("moves: [a]\nbeats: {}", "from 2 to 25, not 1"),
        ("moves: [a, A]\nbeats: {}", "listed twice"),
        ("moves: [a, <b>]\nbeats: {}", "a move's name"),
        ("moves: a, b\nbeats: {}", "must be a list"),
        ("moves: [a, b]\nbeats: {a: {b: -1}}", "points of .* must be from"),
        ("moves: [a, b]\nbeats: {a: {b: .nan}}", "must be a number"),
        ("moves: [a, b]\nbeats: {a: b, a: b}", "given twice"),
        ("moves: [a, b]", '"beats" must say'),
        ("moves: [a, b]\nbeat: {a: b}", 'did you mean "beats"'),
        ("moves: [a, b]\nbeats: {a: b}\nsticks: 3", 'unknown .*"sticks"'),
        ("moves: [a, b]\nbeats: {a: b}\ninvalid: lose-round", "every move beats another"),
        ("moves: [a, b]\npayoff: [[3, 0], [5, 1]]", 'did you mean "payoffs"'),
        ("moves: [a, b]\npayoffs: [[3, 0], [5, 1]]\nbeats: {a: b}", "not both"),
        ("version: 3\nmoves: [a, b]\npayoffs: [[[3, 3], 0], [5, 1]]", '"a" against "a" has a pair'),
        ("moves: [a, b]\npayoffs: [[3, 0, 1], [5, 1, 1]]", "`other_moves` names the second seat's"),
        ("moves: [[a, b], [c, d]]\npayoffs: [[3, 0], [5, 1]]", "must be a list of names"),
        ("moves: [a, b]\npayoffs: {a: [3, 0], b: {a: 5}}", 'the row of "b" has no payoff for "b"'),
        ("moves: [a, b]\npayoffs: {a: [3, 0], b: {a: 5, b: }}", '"b" against "b" must be a number'),
        ("moves: [a, b]\npayoffs: [[3, 0], [5, -1e9]]", "from -1,000 to 1,000"),
        ("moves: [a, b]\npayoffs: [[3, 0], [5, 1]]\npot: true", "a pot needs a zero-sum game"),
        ("moves: [a, b]\npayoffs: [[3, 0], [5, 1]]\ndraw_points: 1", "the table says what a draw scores"),
        ("moves: [a, b]\nbeats: {a: b}\nend_chance: 2", "end_chance must be from 0 to 1"),
        ("version: 4\nmoves: [a, b]", "game format 4"),
        ("version: 0\nmoves: [a, b]", '"version" must be'),
        ("moves: [a, b]\n---\nbeats: {}", "another document, and the file may hold only one"),
        ("version:\xa01\nmoves: [a, b]", "line 1 has a no-break space"),
        ("", "needs the keys"),
    ],
)
def test_a_wrong_file_gets_a_reason_in_one_line(tmp_path, text, reason):
    with pytest.raises(InputError, match=reason) as refusal:
        rules_of(tmp_path, text)
    assert "game.yaml" in str(refusal.value)
    assert "\n" not in str(refusal.value)


@given(descriptions(), st.floats(0, 1))
def test_stored_rules_come_back_whole(description, noise):
    rules = parse_rules(description | {"noise": noise, "pot": True})
    assert stored_rules(yaml.safe_load(yaml.safe_dump(rules.to_json()))) == rules == pickle.loads(pickle.dumps(rules))
    assert len(set(rules.game.letters)) == rules.moves


def test_stored_rules_open_no_file(tmp_path):
    rules_of(tmp_path, WELL)
    with pytest.raises(InputError, match="unknown rule set"):
        stored_rules(str(tmp_path / "game.yaml"))
