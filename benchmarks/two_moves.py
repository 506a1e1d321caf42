"""Agents against fresh generated bots in six games of two moves, beside the best bot of the zoo in each.

python benchmarks/two_moves.py champion
"""

import sys

import throwdown as td

TABLES = {"3/0/4/1": [[3, 0], [4, 1]], "100/-250/250/-100": [[100, -250], [250, -100]], "4/-2/7/0": [[4, -2], [7, 0]]}
GAMES = {name: name for name in ("dilemma", "stag-hunt", "chicken")} | {
    name: {"moves": ["c", "d"], "payoffs": table, "rounds": 200} for name, table in TABLES.items()
}

if __name__ == "__main__":
    agents = sys.argv[1:] or ["champion"]
    for name, rules in GAMES.items():
        returns = {
            each.player: each.population_return.times(1 / 200)
            for each in td.evaluate([*agents, "zoo"], "generated", rules, matches=100, seed=1)
        }
        best = max(returns.keys() - agents, key=returns.__getitem__)
        print(f"{name:20}", *(f"{player} {returns[player]:.3f}" for player in (*agents, best)), sep="  ", flush=True)
