import dataclasses
import json
import math

import numpy as np
import pytest

from tests.cli.running import throwdown
from tests.tournament.players import scripted
from throwdown import Estimate, InputError, evaluate, load_results, play_match, play_tournament
from throwdown.tournament.analysis import paired_difference
from throwdown.tournament.results.measures.replicator import evolve
from throwdown.tournament.results.plots import chart_bytes, heat_map, line_chart

DILEMMA = ["cooperator", "defector", "tit-for-tat"]
TINY = {
    "version": 1,
    "moves": ["rock", "paper", "scissors"],
    "beats": {"rock": {"scissors": 0.001}, "paper": {"rock": 0.001}, "scissors": {"paper": 0.001}},
}


def test_estimates_convert_and_sort_and_everything_shows_itself_briefly():
    assert [float(each) for each in sorted([Estimate(2, 1), Estimate(-1), Estimate(0.5)])] == [-1, 0.5, 2]
    assert 1 < Estimate(2) <= 2
    results = evaluate({"<b>_&": "paper"}, matches=2, against="fcc", seed=1)
    for shown in play_match("rock", "paper"), results, results[0], results.compare("<b>_&", "<B>_&"):
        assert len(repr(shown)) < 400
    assert "&lt;b&gt;_&amp;" in results._repr_html_()
    assert r"\_\&" in results.to_latex()
    assert results.plot()._repr_png_().startswith(b"\x89PNG")


def test_an_evaluation_is_still_plain_data():
    results = evaluate("paper", "rock", "hundred", matches=2, seed=1)
    assert json.loads(json.dumps(dataclasses.asdict(results[0])))["player"] == "paper"
    results += [dataclasses.replace(evaluate("scissors", "rock", "hundred", matches=2)[0], player="mine")]
    assert results.table()["population_return"].to_dict() == {"paper": 100, "mine": -100}
    assert results.compare("paper", "mine").net.value == 200


def test_a_range_of_rounds_counts_only_their_points():
    results = evaluate([scripted("late", "SSSP"), "paper"], "rock", "classic:rounds=10", matches=2)
    nets = [results.compare("late", "paper", rounds).net.value for rounds in ((0, 2), (2, 5), (3, 99), None)]
    assert nets == [-4, -2, 0, -6]
    assert [results.compare("late", "paper", rounds).rounds for rounds in ((None, 2), (2, None))] == [(0, 2), (2, 10)]
    for rounds in (5, 5), (10, 20), (-1, 3), (0.5, 2), 5:
        with pytest.raises(InputError, match="range of rounds"):
            results.compare("late", "paper", rounds)


def test_different_opponents_of_one_name_are_not_compared(caplog):
    def scored(against):
        return evaluate("paper", against, "hundred", matches=2, seed=1, exploitability=False)

    with pytest.raises(InputError, match='under the name "bot" is not known to be the same'):
        paired_difference(scored({"bot": "rock"}), scored({"bot": "scissors"}))
    difference = paired_difference(scored({"bot": "rock", "a": "kris"}), scored({"bot": "scissors", "b": "kris"}))
    assert (list(difference.opponents), difference.net.value) == (["a"], 0)
    assert '"bot"' in caplog.text
    paired_difference(scored(mine := scripted("mine", "R")), scored(mine))
    assert '"mine"' not in caplog.text
    with pytest.raises(InputError, match='under the name "mine"'):
        paired_difference(scored(mine), scored(scripted("mine", "S")))


def test_an_evaluation_resumes_to_what_a_fresh_one_gives(tmp_path):
    def scored(out, *more):
        options = "--against=random", "--against=mean", "--workers=1", "--json"
        return throwdown("evaluate", "abbey", *options, "--out", tmp_path / out, *more)

    whole = scored("whole", "-m", 20, "--seed", 1, "--matches", 4).json
    log = (tmp_path / "whole/matches.jsonl").read_bytes()
    scored("cut", "-m", 20, "--seed", 1, "--matches", 4)
    (tmp_path / "cut/matches.jsonl").write_bytes(log[:-900])
    assert load_results(tmp_path / "cut")[0].worst is None
    assert scored("cut", "--resume").json == whole == load_results(tmp_path / "cut").to_json()
    assert (tmp_path / "cut/matches.jsonl").read_bytes() == log


def test_an_evaluation_replays_forfeits_and_keeps_its_opponents(tmp_path):
    def scored(moves, against={"mine": "rock"}, **more):  # noqa: B006
        # As when the cause of a forfeit lies outside the player.
        (player := scripted("bot", moves)).fingerprint = lambda: "unchanged"
        return evaluate(player, against, "classic:rounds=5", out=tmp_path, resume=True, **more)[0]

    assert scored([ValueError()]).population_return.value == scored("P").population_return.value == -5
    assert scored("P", replay_forfeits=True).population_return.value == 5
    with pytest.raises(InputError, match="name its opponents again"):
        scored("P", against=None)


def test_a_resume_remembers_the_zoo_opponents_and_their_weights(tmp_path):
    first = evaluate("paper", {"rock": 3, "scissors": 1}, "classic:rounds=4", matches=1, out=tmp_path)
    assert evaluate("paper", out=tmp_path, resume=True) == first


def test_a_resume_remembers_the_ranking(tmp_path):
    throwdown("tournament", "rock", "paper", "-m", 5, "--rank-by=rounds", "--out", tmp_path)
    assert throwdown("tournament", "rock", "paper", "--resume", "--out", tmp_path, "--json").json["ranking"] == "rounds"


def test_where_both_can_gain_the_figures_are_own_scores(tmp_path):
    results = play_tournament(DILEMMA, "dilemma", matches=1, out=tmp_path)
    # The published payoffs over 200 rounds; a defector takes 5 from tit for tat once.
    assert results.cross_table().loc[DILEMMA, DILEMMA].to_numpy().tolist() == [
        [600, 0, 600],
        [1000, 200, 204],
        [600, 199, 600],
    ]
    table = load_results(tmp_path).table()
    assert table["score"].to_dict() == {"defector": 1204, "tit-for-tat": 799, "cooperator": 600}
    assert table["chose_cooperate"].tolist() == [0, 201 / 400, 1]
    assert table["exploitability"].isna().all()
    assert results.by_round("cooperator", opponent="tit-for-tat")["net"].eq(3).all()
    for source in tmp_path, tmp_path / "cross_table.csv":
        ran = throwdown("ratings", source, "--json")
        assert [each["player"] for each in ran.json] == ["tit-for-tat", "cooperator", "defector"]
        assert (ran.json[0]["nash_average"], ran.json[2]["population_share"]) == (None, 0)
        assert "needs a zero-sum game" in ran.err
    [scores] = evaluate("defector", DILEMMA, "dilemma", matches=1)
    assert (scores.population_return.value, scores.exploitability) == (pytest.approx(468), None)


def test_replicator_dynamics_meet_the_textbooks():
    def shares(rows, zero_sum=False):
        return np.array(
            list(
                evolve(
                    {str(i): {str(j): x for j, x in enumerate(row)} for i, row in enumerate(rows)}, zero_sum
                ).values()
            )
        )

    # Hawks hold V / C of the population, and a constant edge grows a share along the logistic curve.
    assert shares([[-3, 2], [0, 1]])[:, -1] == pytest.approx([1 / 4, 3 / 4])
    assert shares([[1, 1], [0, 0]])[0, :9] == pytest.approx([1 / (1 + math.exp(-time)) for time in range(9)])
    # A zero-sum cycle neither grows nor fades: it keeps the shares' product, weighted by the equilibrium.
    kept = np.array([1, 1, 2]) @ np.log(shares([[0, -2, 1], [2, 0, -1], [-1, 1, 0]], zero_sum=True))
    assert np.ptp(kept) < 1e-3


@pytest.mark.parametrize(
    "command",
    [
        "tournament",
        "evaluate --against=always:move=r",
        "compare --against=always:move=r",
        "ratings",
        "analyse --against=always:move=r",
    ],
)
def test_small_payoffs_show(command, tmp_path):
    (game := tmp_path / "tiny.yaml").write_text(json.dumps(TINY))
    ran = throwdown(*command.split(), "always:move=p", "always:move=s", "--rules", game, "-m", 1, "--workers", 1)
    assert "0.001" in ran.out or "+0.002" in ran.out, ran


def test_the_reports_curve_counts_opponents_by_weight(tmp_path):
    evaluate("paper", {"rock": 3, "scissors": 1}, "classic:rounds=1", matches=1, out=tmp_path)
    assert "<td>+0.50</td>" in (tmp_path / "report.html").read_text()


def test_a_chart_stays_readable_with_wide_bands_long_names_and_many_lines():
    lines = {f"{'long' * 50}/seed-{number}": {1: Estimate(-1, 1, 1), 2: Estimate(1, 1, 1)} for number in range(20)}
    chart = line_chart(lines, "Round", "Net")
    assert max(np.abs(chart.axes[0].get_ylim())) < 2
    assert len({line.get_color() for line in chart.axes[0].lines}) == 20
    assert chart_bytes(chart, "pdf") == chart_bytes(line_chart(lines, "Round", "Net"), "pdf")
    assert chart.legends[0].get_window_extent().width < chart.bbox.width
    assert chart.legends[0].get_texts()[19].get_text().endswith("/seed-19")


def test_the_figures_of_a_cross_table_keep_apart_beside_long_names():
    names = [f"{'long' * 20}{number}" for number in range(10)]
    chart = heat_map(names, names, np.full((10, 10), -1000.0), "Net", "+.0f", centred=True)
    chart_bytes(chart, "png")
    first, second = (text.get_window_extent() for text in chart.axes[0].texts[:2])
    assert first.x1 < second.x0


@pytest.mark.parametrize(
    ("command", "name", "start"), [("analyse", "a.PNG", b"\x89PNG"), ("ratings", "a.pdf", b"%PDF")]
)
def test_plots_are_written_in_the_format_of_their_name(command, name, start, tmp_path):
    play_tournament(["rock", "paper"], "classic:rounds=3", out=tmp_path / "out")
    assert throwdown(command, tmp_path / "out", "--plot", tmp_path / name).code == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_cross_table_of_the_largest_numbers_is_rated(tmp_path):
    (table := tmp_path / "table.csv").write_text(",a,b\na,0,1e308\nb,-1e308,0\n")
    assert [each["nash_average"] for each in throwdown("ratings", table, "--json").json] == [0, -1e308]
    assert "-1e+308" in throwdown("ratings", table).out


def test_the_luck_of_a_matchs_length_does_not_decide_who_survives():
    results = play_tournament(["cooperator", "grudger", "tit-for-tat"], "dilemma:end_chance=0.05", matches=1, seed=1)
    assert results.matches_table()["rounds"].nunique() > 1
    assert results.ratings()["population_share"].tolist() == pytest.approx([1 / 3] * 3)
