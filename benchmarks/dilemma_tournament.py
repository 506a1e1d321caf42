"""A round robin of the prisoner's dilemma's classic strategies, here and in the Axelrod library, on one core each.

python benchmarks/dilemma_tournament.py
"""

import time

import axelrod as axl

from throwdown.tournament import play_tournament

ROUNDS, MATCHES = 200, 100
STRATEGIES = {
    "cooperator": axl.Cooperator,
    "defector": axl.Defector,
    "tit-for-tat": axl.TitForTat,
    "generous-tit-for-tat": axl.GTFT,
    "tit-for-two-tats": axl.TitFor2Tats,
    "grudger": axl.Grudger,
    "win-stay-lose-shift": axl.WinStayLoseShift,
    "gradual": axl.Gradual,
    "extortioner": axl.ZDExtort2,
}
COUNT = len(STRATEGIES)


def ours(flips: float, matches: int) -> list[float]:
    """Each strategy's mean score a round."""
    rules = f"dilemma:rounds={ROUNDS},noise={2 * flips}"
    standings = play_tournament(list(STRATEGIES), rules, matches=matches, seed=0, workers=1).standings
    scores = {standing.player: standing.score.value for standing in standings}
    return [scores[name] / ((COUNT - 1) * matches * ROUNDS) for name in STRATEGIES]


def theirs(flips: float, matches: int) -> list[float]:
    """The same. Its tournaments also pair each strategy with itself, unless they are given the pairs."""
    players = [strategy() for strategy in STRATEGIES.values()]
    pairs = [(first, second) for second in range(COUNT) for first in range(second)]
    tournament = axl.Tournament(players, turns=ROUNDS, repetitions=matches, noise=flips, edges=pairs, seed=0)
    return [sum(scores) / matches for scores in tournament.play(progress_bar=False).normalised_scores]


if __name__ == "__main__":
    for flips in (0, 0.05):
        seconds, scores = [], []
        for play in (ours, theirs):
            play(flips, 2)
            started = time.process_time()
            scores.append(play(flips, MATCHES))
            seconds.append(time.process_time() - started)
        gap = max(abs(here - there) for here, there in zip(*scores, strict=True))
        print(
            f"{flips:.0%} of moves flipped: {seconds[0]:.2f} s, Axelrod {seconds[1]:.1f} s; "
            f"{seconds[1] / seconds[0]:.0f}x (target 20x). Mean scores a round differ by at most {gap:.3f}."
        )
