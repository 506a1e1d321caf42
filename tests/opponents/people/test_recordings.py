import pytest

from throwdown import InputError
from throwdown.game.rules import parse_rules
from throwdown.opponents.people.recordings import Recording, load_recordings

GAMES = [Recording(bytes([0, 2]), bytes([1, 0])), Recording(bytes([1]), bytes([1]))]


def loaded(tmp_path, text, encoding="utf-8", **keywords):
    (path := tmp_path / "games.csv").write_bytes(text.encode(encoding))
    return load_recordings(path, **keywords)


def test_the_shipped_games_are_those_of_the_paper_and_a_fifth_is_held_back():
    everyone, held_back, rest = (load_recordings(f"people{part}") for part in ("", ":held_back=1", ":held_back=0"))
    assert [len(load_recordings(f"People:experiment={number}")) for number in (1, 2)] == [217, 192]
    assert (len(everyone), len(held_back)) == (409, 81)
    assert set(rest) == set(everyone) - set(held_back)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("person_moves,bot_moves\nR-S,PPR\nP,P\n", "utf-8"),
        ("id,bot_moves,person_moves\r\n1,P-R,RRS\r\n,,\r\n2,P,P", "utf-8-sig"),
        ('My study\n\nPerson Moves; Bot Moves;\n"r s";pr;\n\'-p;sp;\n', "utf-16"),
        ("person_moves\tbot_moves\nRS\tPR\nperson_moves\tbot_moves\nP\tP\n-\tR\n", "latin-1"),
        ("person_moves,bot_moves\nRS,PR\n\ufeffperson_moves,bot_moves\nP,P\n", "utf-8-sig"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    assert loaded(tmp_path, text, encoding) == GAMES


def test_another_game_has_its_own_letters(tmp_path):
    games = loaded(tmp_path, "person_moves,bot_moves\nW,S\n", game=parse_rules("well").game)
    assert games == [Recording(bytes([3]), bytes([2]))]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "columns person_moves and bot_moves"),
        ("person_moves,moves\nR,R\n", "columns person_moves and bot_moves"),
        ("person_moves,bot_moves\n", "holds no games"),
        ("person_moves,bot_moves\nR,R\nRX,RR\n", 'line 3: "X" is not a move'),
        ("person_moves,bot_moves\nRP\n", "line 2: the person has 2 moves, and the bot 0"),
        ("person_moves,bot_moves\nR,P,S,R\n", "line 2: there are more cells"),
        ("person_moves,bot_moves,bot_moves\nR,P,S\n", 'two columns named "bot_moves"'),
        ('person_moves,bot_moves,note\nR,P,"5 inch\nS,R,ok\n', "line 3: .* quotation mark left open"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        loaded(tmp_path, text)
