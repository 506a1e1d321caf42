import dataclasses
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from throwdown import InputError, Move, Player, Rules
from throwdown.game.rules import parse_rules
from throwdown.opponents.bot import Parameter, Plays, bot, declared_bot
from throwdown.opponents.zoo import zoo_entrant
from throwdown.tournament.play.match import run_match


@bot("test-waiter", "Water, then rock.", plays=Plays.DYNAMITE, parameters={"wait": Parameter(1, "", low=0, high=5)})
class Waiter(Player):
    def __init__(self, wait):
        self.wait = wait

    def choose(self):
        return Move.WATERBOMB if self.match.round < self.wait else Move.ROCK


def test_a_python_player_can_be_a_bot():
    entrant = pickle.loads(pickle.dumps(declared_bot(__name__, "test-waiter").entrant({"wait": "2"})))
    result = run_match(entrant, zoo_entrant("rock"), parse_rules("dynamite:rounds=4"), 0)
    assert (entrant.name, list(result.moves[0])) == ("test-waiter:wait=2", [4, 4, 0, 0])
    with pytest.raises(InputError, match=r"plays only dynamite rules; try `rules=.dynamite"):
        entrant.check_rules(Rules())


def test_names_and_keys_take_any_letter_case():
    assert zoo_entrant(" Step-Ahead:AS-CODED=Yes").fingerprint() == zoo_entrant("step-ahead:as_coded=1").fingerprint()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("abby", 'did you mean "abbey"'),
        ("abbey:n=1", 'unknown parameter "n" of "abbey"'),
        ("cycle:move=R", 'did you mean "moves"'),
        ("cycle:moves=", "must be from 1 to 1,000"),
        ("cycle:moves=" + "R" * 1001, "must be from 1 to 1,000"),
        ("cycle:moves=RX", '"moves" of "cycle": "X" is not a move'),
        ("cycle:moves=RD", "only under dynamite rules"),
        ("ngram:n=9", "must be from 0 to 8"),
        ("ngram:n=2.5", "whole number"),
        ("biased:chance=nan", "must be a number"),
        ("biased:favourite=rok", 'did you mean "rock"'),
        ("streaky:n=0", "must be from 1"),
    ],
)
def test_bad_parameters_are_refused(spec, message):
    with pytest.raises(InputError, match=message):
        zoo_entrant(spec).check_rules(Rules())


@given(
    st.sampled_from(["ngram:n", "cycle:moves", "streaky:n", "no-repeat:n", "no-repeat:favourite", "biased:chance"]),
    st.text(max_size=4) | st.text("RPS", max_size=9) | st.integers(-2, 12).map(str) | st.floats().map(str),
)
def test_any_value_is_refused_or_plays_legally(key, value):
    try:
        entrant = zoo_entrant(f"{key}={value}")
        entrant.check_rules(Rules())
    except InputError:
        return
    assert run_match(entrant, zoo_entrant("random"), Rules(rounds=50), 0).faults == (None, None)


def test_settings_are_built_once_and_memory_is_fresh():
    first, second = (zoo_entrant("ngram:n=3").program(Rules(), seed) for seed in range(2))
    assert first.settings is second.settings
    assert first.addresses()[2] != second.addresses()[2]


def test_the_fingerprint_follows_the_parameters():
    plain, default, changed = (zoo_entrant(f"ngram{given}").fingerprint() for given in ("", ":n=5", ":n=4"))
    assert plain == default != changed


@pytest.mark.parametrize("name", ["ngram", "always"])
def test_the_fingerprint_follows_the_version(name):
    declared = zoo_entrant(name).bot
    assert (
        dataclasses.replace(declared, description="Reworded.").entrant().fingerprint()
        == declared.entrant().fingerprint()
    )
    assert dataclasses.replace(declared, version=2).entrant().fingerprint() != declared.entrant().fingerprint()


@pytest.mark.parametrize(
    ("spec", "rules", "message"),
    [
        ("always:move=spok", "lizard-spock", 'did you mean "spock"'),
        ("always:move=dynamite", "classic", "the choices are rock, paper, scissors"),
        ("biased:favourite=dynamite", "dynamite", "the choices are rock, paper, scissors"),
        ("cycle:moves=RD", "well", "use the letters RPSW"),
        ("iocaine", "weighted", "plays only classic and dynamite rules, not the game weighted"),
    ],
)
def test_a_kernel_never_starts_on_moves_or_a_game_that_it_does_not_know(spec, rules, message):
    with pytest.raises(InputError, match=message):
        zoo_entrant(spec).program(parse_rules(rules), 0)
