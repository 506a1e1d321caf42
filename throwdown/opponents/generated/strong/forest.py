"""Decision trees of each side's next move. They are regrown in turn on the latest rounds, and count in between."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Record, Shorts
from throwdown.game.referee import MatchState
from throwdown.opponents.generated.strong.evasion import Evasion, EvasionState, evade
from throwdown.opponents.generated.strong.examples import KEPT, Examples, Label, anchor_of, label_of, note_example
from throwdown.opponents.generated.strong.pooling import Pooling, PoolingState, correlate, pooled_move
from throwdown.predictors.guesses import MOVE_X, MOVE_Y

MAX_TREES = 8
MAX_DEPTH = 4
CANDIDATES = 6
# Every split has three branches, so the children of node n are 3n + 1 to 3n + 3.
NODES, SPLIT_NODES = (3 ** (MAX_DEPTH + 1)) // 2, 3**MAX_DEPTH // 2
# How many examples a parent's guess counts for in its child's.
SHRINKAGE = 2.0


class TreeModel(Record):
    label: Label
    depth: int
    window: int
    candidates: Annotated[Bytes, CANDIDATES]
    """The features that it may split on."""


class ForestSettings(Record):
    period: int
    """One tree is regrown every so many rounds."""
    trees: Annotated[list[TreeModel], MAX_TREES]
    pooling: Pooling
    evasion: Evasion


class GrownTree(Record):
    splits: Annotated[Bytes, SPLIT_NODES]
    counts: Annotated[Shorts, NODES, 3]


class TreeWorkspace(Record):
    labels: Annotated[Bytes, KEPT]
    nodes: Annotated[Bytes, KEPT]
    """Where each example of the window has got to, latest first."""
    counts: Annotated[Shorts, SPLIT_NODES, CANDIDATES, 3, 3]
    """By node, candidate, its value, and label."""


class ForestState(Record):
    trees: Annotated[list[GrownTree], MAX_TREES]
    pooling: PoolingState
    evasion: EvasionState
    workspace: TreeWorkspace
    examples: Examples


@kernel
def forest_step(match: MatchState, settings: ForestSettings, state: ForestState) -> int:
    if match.played > 0:
        correlate(match, settings.pooling, state.pooling)
        note_example(match, state.examples)
        for index in range(settings.pooling.n_models):
            model, tree = settings.trees[index], state.trees[index]
            if match.played % (settings.period * settings.pooling.n_models) == index * settings.period:
                _grow(model, tree, state.examples, match.played, state.workspace)
            else:
                _count_example(model, tree, state.examples, match.played - 1)
            state.pooling.x[index], state.pooling.y[index] = _guess(model, tree, state.examples, match.played)
    return evade(match, settings.evasion, state.evasion, pooled_move(match, settings.pooling, state.pooling))


@kernel
def _child(tree: GrownTree, node: int, examples: Examples, played: int) -> int:
    return 3 * node + 1 + int(examples.features[played % KEPT, tree.splits[node]])


@kernel
def _count_example(model: TreeModel, tree: GrownTree, examples: Examples, played: int) -> None:
    node, label = 0, label_of(examples, model.label, played)
    for _ in range(model.depth):
        node = _child(tree, node, examples, played)
        tree.counts[node, label] += 1


@kernel
def _guess(model: TreeModel, tree: GrownTree, examples: Examples, played: int) -> tuple[float, float]:
    node, x, y, anchor = 0, 0.0, 0.0, anchor_of(examples, model.label, played)
    for _ in range(model.depth):
        node = _child(tree, node, examples, played)
        x, y, total = SHRINKAGE * x, SHRINKAGE * y, SHRINKAGE
        for label in range(3):
            count, move = float(tree.counts[node, label]), (label + anchor) % 3
            x, y, total = x + count * float(MOVE_X[move]), y + count * float(MOVE_Y[move]), total + count
        x, y = x / total, y / total
    return x, y


@kernel
def _grow(model: TreeModel, tree: GrownTree, examples: Examples, played: int, work: TreeWorkspace) -> None:
    """Grow a tree a level at a time, with one pass over the window for each."""
    size = min(played, model.window)
    for ago in range(size):
        work.nodes[ago], work.labels[ago] = 0, label_of(examples, model.label, played - 1 - ago)
    work.counts.fill(0)
    for level in range(model.depth):
        for ago in range(size):
            node, row = int(work.nodes[ago]), (played - 1 - ago) % KEPT
            if level:
                node = work.nodes[ago] = _child(tree, node, examples, row)
            for candidate in range(CANDIDATES):
                work.counts[node, candidate, examples.features[row, model.candidates[candidate]], work.labels[ago]] += 1
        for node in range(3**level // 2, 3 ** (level + 1) // 2):
            best = _purest_split(work.counts[node])
            tree.splits[node] = model.candidates[best]
            for value in range(3):
                for label in range(3):
                    tree.counts[3 * node + 1 + value, label] = work.counts[node, best, value, label]


@kernel
def _purest_split(counts: Shorts) -> int:
    """The candidate with the least Gini impurity."""
    best, highest = 0, -1.0
    for candidate in range(CANDIDATES):
        purity = 0.0
        for value in range(3):
            squares, total = 0.0, 1e-9
            for label in range(3):
                count = float(counts[candidate, value, label])
                squares, total = squares + count * count, total + count
            purity += squares / total
        if purity > highest:
            best, highest = candidate, purity
    return best
