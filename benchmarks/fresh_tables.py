"""The champion on ten tables that it has never met: its place among the zoo, and what cheats take from it."""

import numpy as np

import throwdown as td

SIZES = 3, 4, 5, 6, 7, 9, 12, 15, 20, 25


def table(moves: int) -> np.ndarray:
    """Not from the generator that it trained on. Two in three have uneven stakes, and one in three a dominated move."""
    rng, kind = np.random.default_rng(moves), SIZES.index(moves) % 3
    upper = np.triu(rng.choice([-1, 1], (moves, moves)) * (rng.uniform(0.5, 8, (moves, moves)) if kind else 1), 1)
    upper[0, 1], upper[1, 2], upper[0, 2] = abs(upper[0, 1]), abs(upper[1, 2]), -abs(upper[0, 2])
    if kind == 1:
        upper[:-1, -1] = (upper - upper.T)[:-1, 0] + 1
    return (upper - upper.T).round(2)


if __name__ == "__main__":
    for moves in SIZES:
        rules = td.parse_rules({"payoffs": table(moves)})
        results = td.play_tournament(["champion", "zoo"], rules, matches=4, seed=1, ranking="score").table()
        runner_up = results.drop("champion").iloc[0]
        found = td.audit("champion", rules, matches=30, steps=50_000, seed=1)
        name, most = max(found.takes.items(), key=lambda item: item[1].value)
        print(
            f"{moves:2} moves: place {results.loc['champion', 'rank']}",
            f"with {results.loc['champion', 'population_return'] / rules.scale:.0f}",
            f"to {runner_up.name}'s {runner_up['population_return'] / rules.scale:.0f};",
            f"the {name} takes {most.times(1 / rules.scale):.1f} of {found.max_loss / rules.scale:g}",
            flush=True,
        )
