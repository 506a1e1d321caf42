"""A bot that searches a game tree against a model of its opponent."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

from throwdown.game.moves import MOVES, Move, Outcome
from throwdown.game.player import Player
from throwdown.game.referee import DYNAMITE, NO_MOVE, PAPER, ROCK, SCISSORS, WATERBOMB, outcome_of
from throwdown.opponents.bot import Parameter, bot
from throwdown.search.simultaneous import expected_values
from throwdown.search.tree import Tree

# My last move, their last move, the pot, my sticks, their sticks, and the points gained since the root.
# A plain tuple, because making named ones would take most of the search's time.
Position = tuple[int, int, int, int, int, float]

CLASSIC_MOVES = ROCK, PAPER, SCISSORS
UNIFORM = dict.fromkeys(CLASSIC_MOVES, 1 / 3)
LARGE_POT = 4
# Replies that are rarer than this are left out of the tree.
NEGLIGIBLE = 0.15
OUTCOMES = [[outcome_of(mine, theirs) for theirs in range(5)] for mine in range(5)]


class ReplyModel:
    """What the opponent has played after each pair of moves, at each pot."""

    def __init__(self) -> None:
        self._counts: dict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
        self._chances: dict[tuple[int, ...], dict[int, float]] = {}

    def __call__(self, position: Position) -> dict[int, float]:
        return self._chances.get(self._context(position), UNIFORM)

    def learn(self, position: Position, reply: int) -> None:
        context = self._context(position)
        counts = self._counts[context]
        counts[reply] += 1
        least = NEGLIGIBLE * counts.total()
        likely = {move: count for move, count in counts.items() if count >= least}
        self._chances[context] = {move: count / sum(likely.values()) for move, count in likely.items()}

    @staticmethod
    def _context(position: Position) -> tuple[int, ...]:
        my_last, their_last, pot, _, their_sticks, _ = position
        return my_last, their_last, min(pot, LARGE_POT), their_sticks > 0


@bot(
    "lookahead",
    "Searches a game tree against a learned model of the opponent, so it can set up the next round.",
    parameters={"depth": Parameter(2, "rounds to look ahead", low=1, high=3)},
)
class Lookahead(Player):
    def __init__(self, depth: int = 2) -> None:
        self.depth = depth
        self.model = ReplyModel()
        self.last_moves = NO_MOVE, NO_MOVE

    def choose(self) -> Move:
        match = self.match
        self.root: Position = (*self.last_moves, match.pot, match.my_dynamite, match.their_dynamite, 0.0)
        self.price, self.pot_grows = self._stick_price(), match.rules.pot
        tree = Tree(self.root, self._successors, self.depth)
        values = expected_values(tree, lambda position: position[-1], self.model)
        best = max(values.values())
        return MOVES[match.rng.choice([move for move, value in values.items() if value > best - 1e-9])]

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        self.model.learn(self.root, int(them))
        self.last_moves = int(you), int(them)

    def _stick_price(self) -> float:
        """About the smallest pot that the sticks will stretch to, as each size is a third as common as the last."""
        match, rules = self.match, self.match.rules
        left = rules.rounds - match.round
        if rules.target:
            left = min(left, 2 * math.ceil(rules.target - max(match.my_score, match.their_score)))
        price = max(math.log(left / max(match.my_dynamite, 1), 3), 0)
        return price if rules.pot else min(price, 0.5)

    def _successors(self, position: Position) -> Iterator[tuple[tuple[int, int], Position]]:
        """Only the likely replies, and only the moves that could pay."""
        _, _, pot, my_sticks, their_sticks, gained = position
        replies = self.model(position)
        moves = list(CLASSIC_MOVES)
        if my_sticks and pot > self.price / 2:
            moves.append(DYNAMITE)
        if DYNAMITE in replies:
            moves.append(WATERBOMB)
        drawn_pot = pot + 1 if self.pot_grows else 1
        for mine in moves:
            spent = mine == DYNAMITE
            mine_left, paid = my_sticks - spent, gained - self.price * spent
            for theirs in replies:
                outcome, theirs_left = OUTCOMES[mine][theirs], their_sticks - (theirs == DYNAMITE)
                after = mine, theirs, 1 if outcome else drawn_pot, mine_left, theirs_left, paid + outcome * pot
                yield (mine, theirs), after
