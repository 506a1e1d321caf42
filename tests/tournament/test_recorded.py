import math

import pytest

from tests.release.seeded import champion
from throwdown import InputError, Move, Player
from throwdown.tournament.play.recorded import evaluate_recorded


@pytest.fixture
def games(tmp_path):
    (path := tmp_path / "games.csv").write_text("person_moves,bot_moves\nRR-S,PSRR\nRPRR,SSSS\n")
    return path


class Leaning(Player):
    mix, expected = (0.25, 0.75, 0), (0.5, 0.25, 0.25)

    def choose(self):
        return Move.SCISSORS


class Repeater(Player):
    mix = "something else"

    def choose(self):
        return self.match.my_moves[-1] if self.match.round else Move.ROCK


class Broken(Player):
    def choose(self):
        raise RuntimeError("no")


def test_a_mix_scores_its_expected_gain_and_a_forecast_its_accuracy(games):
    (score,) = evaluate_recorded(Leaning, games)
    assert score.nets == (0.75 + 0.75 - 0.5, 0.75 - 0.25 + 0.75 + 0.75)
    figures = score.to_json()
    assert (figures["net"], figures["matches"], figures["rules"]) == (1.5, 2, "classic:rounds=4")
    assert figures["forecast_accuracy"] == pytest.approx((2 / 3 + 3 / 4) / 2)
    assert figures["forecast_log_loss"] == pytest.approx(math.log(2) * (4 / 3 + 5 / 4) / 2)


def test_a_player_is_shown_the_recorded_moves_as_its_own(games):
    (score,) = evaluate_recorded(Repeater, games)
    assert score.nets == (0 + 1 + 0, 0 + 1 - 1 - 1)
    assert score.to_json()["forecast_accuracy"] is None


def test_a_game_stops_at_the_last_round_of_the_rules(games):
    assert evaluate_recorded("paper", games, "classic:rounds=2")[0].nets == (2, 1)


def test_noise_is_refused(games):
    with pytest.raises(InputError, match="cannot have noise"):
        evaluate_recorded("rock", games, "classic:noise=0.3")


def test_a_player_that_fails_is_named(games):
    with pytest.raises(InputError, match=r'"Broken" failed.*RuntimeError'):
        evaluate_recorded(Broken, games)


def test_the_first_champion_scores_what_was_measured_elsewhere():
    (score,) = evaluate_recorded(champion("classic"), "people:experiment=2")
    assert score.net.value == pytest.approx(77.7, abs=0.5)


def test_where_both_can_gain_a_player_scores_its_own_payoff(tmp_path):
    (path := tmp_path / "games.csv").write_text("round,person_moves,bot_moves\n1,cooperate,C\n2,defect,C\n")
    scores = evaluate_recorded(["always:move=cooperate", "always:move=defect"], path, "dilemma")
    assert [score.nets for score in scores] == [(3 + 0,), (5 + 1,)]
