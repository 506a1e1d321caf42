import csv
import json

import pytest

from tests.tournament.players import scripted
from throwdown import InputError, Move
from throwdown.tournament import play_match, play_tournament


def table(tournament, *keys):
    return [tuple(standing.to_json()[key] for key in keys) for standing in tournament.standings]


def test_standings_worked_out_by_hand():
    # queue plays R S S: rock beats it 666 to 0, it beats paper 666 to 334, and scissors loses 334 to 0.
    tournament = play_tournament(["rock", "paper", "scissors", "queue"], matches=2)
    assert table(tournament, "rank", "player", "points", "won", "drawn", "lost", "difference") == [
        (1, "rock", 12, 4, 0, 2, 2 * 666),
        (2, "queue", 12, 4, 0, 2, 2 * (332 + 334 - 666)),
        (3, "paper", 6, 2, 0, 4, 2 * -332),
        (4, "scissors", 6, 2, 0, 4, 2 * -334),
    ]
    rock = tournament.standings[0]
    assert {name: net.value for name, net in rock.nets.items()} == {"paper": -1000, "queue": 666, "scissors": 1000}
    assert (rock.population_return.value, rock.exploitability.value, rock.score.value) == (222, 1000, 2 * 1833)


@pytest.mark.parametrize(
    ("rules", "ranking", "leader"),
    [
        ("classic:rounds=7", None, "narrow"),
        ("classic:rounds=7", "score", "greedy"),
        ("classic:rounds=7", "ROUNDS", "greedy"),
        ("hundred:rounds=7", None, "greedy"),
    ],
)
def test_the_rules_or_a_flag_choose_the_ranking(rules, ranking, leader):
    # narrow beats greedy 2 to 1 and rock 4 to 2; greedy beats rock 7 to 0.
    players = [scripted("narrow", "SSPPPPR"), scripted("greedy", "P"), "rock"]
    assert play_tournament(players, rules, ranking=ranking).standings[0].player == leader


def test_players_level_on_everything_share_a_rank():
    assert table(play_tournament(["rock", "rock", "paper"], matches=1), "rank", "player", "points", "points_ci95") == [
        (1, "paper", 6, None),
        (2, "rock", 1, None),
        (2, "rock (2)", 1, None),
    ]


def test_forfeits_hand_over_the_rounds_and_a_double_one_scores_nothing():
    players = [scripted("early", [ValueError()]), scripted("also", [ValueError()]), "rock"]
    players.append(scripted("late", [Move.PAPER] * 10 + [ValueError()]))
    assert table(play_tournament(players, "hundred", matches=1), "player", "rounds_won", "points", "forfeits") == [
        ("rock", 290, 9, 0),
        ("late", 210, 6, 1),
        ("also", 0, 0, 3),
        ("early", 0, 0, 3),
    ]


def test_a_match_depends_on_neither_the_order_nor_the_other_entries():
    few = list(play_tournament(["random", "mean"], seed=5, matches=3).matches())
    more = play_tournament(["irrflug", "mean", "rock", "random"], seed=5, matches=3).matches()
    assert [match for match in more if match.players == few[0].players] == few
    assert len({match.score for match in few}) == 3
    assert play_match(*few[2].players, seed=few[2].seed).to_json() == few[2].to_json()


def test_exploitability_in_the_standings_is_not_the_lowest_of_noisy_means():
    standings = play_tournament(["random"] * 30, matches=4, seed=0).standings
    assert sum(min(net.value for net in standing.nets.values()) for standing in standings) / 30 < -20
    assert abs(sum(standing.exploitability.value for standing in standings) / 30) < 10
    assert sum(abs(each.exploitability.value) < each.exploitability.ci95 for each in standings) >= 27


def test_the_files_agree_with_the_result(tmp_path):
    tournament = play_tournament(["paper", "queue", "random"], matches=2, out=tmp_path)

    def rows(name):
        with (tmp_path / name).open(newline="") as file:
            return list(csv.DictReader(file))

    results = json.loads((tmp_path / "results.json").read_text())
    assert results["standings"] == [standing.to_json() for standing in tournament.standings]
    assert results["matches"] == [match.to_json() for match in tournament.matches()]
    assert results["cross_table"]["paper"]["queue"] == -332
    assert [row["player"] for row in rows("standings.csv")] == [row["player"] for row in results["standings"]]
    assert {row["player"]: row["paper"] for row in rows("cross_table.csv")}["queue"] == "332.0"
    assert [(row["first_score"], row["winner"]) for row in rows("matches.csv")][:2] == [("334", "queue")] * 2


@pytest.mark.parametrize(
    ("players", "arguments", "message"),
    [
        (["rock"], {}, "from 2 to 500 players"),
        (["rock", "paper"], {"matches": 0}, "at least 1"),
        (["rock", "paper"], {"matches": 10**12}, "over the limit"),
        (["rock", "paper"], {"ranking": "leage"}, 'did you mean "league"'),
        (["rock", "paper"], {"workers": 0}, "workers must be"),
        (["rock", "papr"], {}, 'did you mean "paper"'),
    ],
)
def test_bad_input_changes_nothing(tmp_path, players, arguments, message):
    with pytest.raises(InputError, match=message):
        play_tournament(players, out=tmp_path / "out", **arguments)
    assert not (tmp_path / "out").exists()


def test_fractions_add_up_exactly(tmp_path):
    (game := tmp_path / "game.yaml").write_text("moves: [a, b, c]\nbeats: {a: {b: 0.1}, b: c, c: a}")
    tournament = play_tournament([scripted("a", [0]), scripted("b", [1])], f"{game}:rounds=1", matches=3)
    assert table(tournament, "score", "difference") == [(0.3, 0.3), (0, -0.3)]
