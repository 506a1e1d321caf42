"""An observation and a network described as data, and the sizes that follow from them."""

from dataclasses import asdict, dataclass
from typing import Any

from throwdown.agents.forward import (
    FEED_FORWARD,
    GATES,
    GRU,
    LSTM,
    MAX_WEIGHTS,
    MAX_WIDTH,
    TABLE_GATES,
    TABLE_VALUE,
    logit_count,
)
from throwdown.agents.observation import FORM_FEATURES, MAX_LAST_MOVES, TABLE_FEATURES, Layout
from throwdown.agents.replies import REPLY_FEATURES
from throwdown.game.draws import RulesDraw
from throwdown.game.rules import Rules
from throwdown.opponents.bot import Plays
from throwdown.predictors.spec import BankSpec, plan_bank
from throwdown.predictors.standard import BANKS, standard_bank
from throwdown.support.errors import InputError, require_range, unknown
from throwdown.support.specs import split_spec, typed_parameters

CORES = {"none": FEED_FORWARD, "gru": GRU, "lstm": LSTM}
_GATE_BLOCKS = {"none": 1, "gru": 3, "lstm": 4}
_OBSERVATIONS: dict[str, dict[str, Any]] = {
    "moves": {"n": 2},
    "predictors": {"n": 2, "bank": "small"},
    "votes": {"n": 2, "bank": "any"},
    "replies": {"n": 4, "table": False},
}


@dataclass(frozen=True)
class Observation:
    last_moves: int
    bank: BankSpec | None = None
    replies: bool = False
    """Whether the opponent's replies take the place of the standing, which tells how much of the match is left."""
    in_units: bool = True
    """Whether its utility is measured in the table's scale. Agent files of format 3 have it in points."""
    any_table: bool = False
    """Whether it shows the table, in a form that hangs on neither the moves' order nor the payoffs' units."""

    def __post_init__(self) -> None:
        require_range("the number of last moves", self.last_moves, 1, MAX_LAST_MOVES)

    @classmethod
    def from_json(cls, stored: dict[str, Any], rules: Rules) -> "Observation":
        bank = stored["bank"] and BankSpec.from_json(stored["bank"])
        in_units = bool(stored.get("in_units", rules.scale == 1))
        return cls(
            int(stored["last_moves"]), bank, bool(stored.get("replies")), in_units, bool(stored.get("any_table"))
        )

    def to_json(self, rules: Rules) -> dict[str, Any]:
        """Without the later keys where they are as `from_json` takes them to be, so that earlier digests hold."""
        unsaid = {"replies": False, "any_table": False, "in_units": rules.scale == 1}
        return {key: value for key, value in asdict(self).items() if key not in unsaid or value != unsaid[key]}

    @property
    def name(self) -> str:
        return ("votes" if self.any_table else "predictors") if self.bank else "replies" if self.replies else "moves"

    def plan(self, plan: Any) -> None:
        """Fill a zeroed `BankPlan`."""
        if self.bank:
            plan_bank(self.bank, plan)
            plan["guesses"]["relabels"] = self.any_table

    def misfit(self, rules: Rules) -> str:
        """The games that it is for, if these rules are not among them."""
        if self.replies and (rules.game.size != 2 or (self.any_table and not Plays.TWO_MOVES.covers(rules.game))):
            return "a symmetric game of two moves in which both can gain" if self.any_table else "a game of two moves"
        if self.bank and self.any_table and not any(map(any, rules.game.payoffs)):
            return "a game with something to win"
        if self.bank and self.any_table:
            return "" if rules.is_zero_sum and not rules.has_dynamite else "a zero-sum table with no sticks"
        return "rock-paper-scissors or Dynamite" if self.bank and not rules.game.has_classic_moves else ""

    def layout(self, rules: Rules) -> Layout:
        """With room for the moves of either seat."""
        if misfit := self.misfit(rules):
            raise InputError(f"the {self.name} observation needs {misfit}, which {rules.name} is not")
        moves, dynamite, votes = rules.game.size, rules.has_dynamite, self.bank.n_votes if self.bank else 0
        stage_game = {"gain": moves * moves, "prior": moves, "their_prior": moves}
        sizes = {"recent": 2 * self.last_moves * (moves + 1)}
        sizes["standing"] = REPLY_FEATURES if self.replies else 8 if dynamite else 3
        if self.any_table and self.bank:
            sizes |= {"form": FORM_FEATURES, "evidence": votes, "paid": 2 * votes, "lengths": votes, "agreement": votes}
            sizes |= {"votes": moves * votes, **stage_game}
        elif self.any_table:
            sizes["table"] = TABLE_FEATURES
        elif self.bank:
            sizes |= {"vote_x": votes, "vote_y": votes, "evidence": votes, "paid": 2 * votes, "frame": 3, "summary": 2}
            sizes |= stage_game | {"habits": 3 * len(self.bank.habits)} if dynamite else {}
        elif not rules.game.is_symmetric:
            sizes["seat"] = 1
        starts, length = {}, 0
        for part, size in sizes.items():
            starts[part], length = length, length + size
        # The network for any table leaves what is by move to its head.
        first, stop = (starts["standing"], starts["votes"]) if "votes" in starts else (0, length - ("table" in starts))
        return Layout.new(
            first_input=first,
            inputs=stop - first,
            any_table=self.any_table,
            moves=moves,
            has_dynamite=dynamite,
            has_replies=self.replies,
            in_units=self.in_units,
            last_moves=self.last_moves,
            n_votes=votes,
            length=length,
            **starts,
        )


def parse_observation(spec: str | Observation, rules: Rules) -> Observation:
    """`moves`, `predictors`, `votes` or `replies`, with any parameters: `moves:n=5`, `predictors:bank=large`.

    Outside rock-paper-scissors and Dynamite, `predictors` is `votes`.
    """
    if isinstance(spec, Observation):
        return spec
    name, given = split_spec(spec)
    if name not in _OBSERVATIONS:
        raise unknown("observation", name, _OBSERVATIONS)
    values = typed_parameters(name, given, _OBSERVATIONS[name])
    if "bank" in values:
        any_table = name == "votes" or not rules.game.has_classic_moves
        bank = values["bank"].lower() if "bank" in given or not any_table else "any"
        if bank not in BANKS:
            raise unknown("bank", values["bank"], BANKS)
        observation = Observation(values["n"], standard_bank(bank, rules.has_dynamite), any_table=any_table)
    else:
        observation = Observation(values["n"], replies=name == "replies", any_table=values.get("table", False))
    observation.layout(rules)  # Refuses a game that it does not fit.
    return observation


def observation_for(spec: str | Observation, draw: RulesDraw) -> Observation:
    """One that suits all the rules of a draw."""
    examples = [source.example for source in draw.sources]
    observation = parse_observation(
        spec, next((each for each in examples if not each.game.has_classic_moves), draw.first)
    )
    for rules in examples:
        observation.layout(rules)
    if not (draw.has_one_size or observation.name == "votes"):
        raise InputError("rules that are drawn must have the same number of moves, unless the observation is votes")
    if len({rules.game.is_symmetric for rules in examples}) > 1 and observation.name != "votes":
        raise InputError(
            "the seats must differ in all the rules that are drawn or in none, unless the observation is votes"
        )
    return observation


@dataclass(frozen=True)
class NetworkShape:
    encoder: int
    """The width of the layer before the core; 0 for none."""
    core: str
    hidden: int
    head: str
    """`linear`, or `response`, which forecasts from the bank's votes and answers its forecast."""

    def __post_init__(self) -> None:
        require_range("the encoder's width", self.encoder, 0, MAX_WIDTH)
        require_range("the core's width", self.hidden, 1, MAX_WIDTH)
        if self.core not in CORES:
            raise unknown("core", self.core, CORES)
        if self.head not in ("linear", "response"):
            raise unknown("head", self.head, ("linear", "response"))

    def layers(self, layout: Layout) -> dict[str, tuple[int, int]]:
        """The outputs and inputs of each layer that it has."""
        features, gates = int(layout.inputs), _GATE_BLOCKS[self.core] * self.hidden
        if self.head == "response" and not layout.n_votes:
            raise InputError("the response head needs the predictors observation")
        gates_start = TABLE_GATES if layout.any_table else GATES
        layers = {
            "encoder": (self.encoder, features),
            "core_input": (gates, self.encoder or features),
            "core_hidden": (0 if self.core == "none" else gates, self.hidden),
            "head": (
                gates_start + int(layout.n_votes) if self.head == "response" else self.value_place(layout) + 1,
                self.encoder + self.hidden,
            ),
        }
        require_range(
            "the number of weights", sum(rows * (columns + 1) for rows, columns in layers.values()), 1, MAX_WEIGHTS
        )
        return {name: shape for name, shape in layers.items() if shape[0]}

    def value_place(self, layout: Layout) -> int:
        """Among the head's outputs."""
        return TABLE_VALUE if self.head == "response" and layout.any_table else 2 * logit_count(int(layout.moves))

    def weight_shapes(self, layout: Layout) -> dict[str, tuple[int, ...]]:
        layers = self.layers(layout).items()
        return {
            f"{name}.{part}": size for name, shape in layers for part, size in (("weight", shape), ("bias", shape[:1]))
        }
