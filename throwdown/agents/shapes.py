"""An observation and a network described as data, and the sizes that follow from them."""

from dataclasses import asdict, dataclass
from typing import Any

from throwdown.agents.forward import FEED_FORWARD, GATES, GRU, LSTM, MAX_WEIGHTS, MAX_WIDTH, logit_count
from throwdown.agents.observation import MAX_LAST_MOVES, Layout
from throwdown.agents.replies import REPLY_FEATURES
from throwdown.game.rules import Rules
from throwdown.predictors.spec import BankSpec
from throwdown.predictors.standard import BANKS, standard_bank
from throwdown.support.errors import InputError, require_range, unknown
from throwdown.support.specs import split_spec, typed_parameters

CORES = {"none": FEED_FORWARD, "gru": GRU, "lstm": LSTM}
_GATE_BLOCKS = {"none": 1, "gru": 3, "lstm": 4}
_OBSERVATIONS: dict[str, dict[str, Any]] = {
    "moves": {"n": 2},
    "predictors": {"n": 2, "bank": "small"},
    "replies": {"n": 4},
}
BANK_ONLY = "use the moves observation: the bank of predictors"


@dataclass(frozen=True)
class Observation:
    last_moves: int
    bank: BankSpec | None = None
    replies: bool = False
    """Whether the opponent's replies take the place of the standing, which tells how much of the match is left."""
    in_units: bool = True
    """Whether its utility is measured in the table's scale. Agent files of format 3 have it in points."""

    def __post_init__(self) -> None:
        require_range("the number of last moves", self.last_moves, 1, MAX_LAST_MOVES)

    @classmethod
    def from_json(cls, stored: dict[str, Any], rules: Rules) -> "Observation":
        bank = stored["bank"] and BankSpec.from_json(stored["bank"])
        in_units = bool(stored.get("in_units", rules.scale == 1))
        return cls(int(stored["last_moves"]), bank, bool(stored.get("replies")), in_units)

    def to_json(self, rules: Rules) -> dict[str, Any]:
        """Without the later keys where they are as `from_json` takes them to be, so that earlier digests hold."""
        unsaid = {"replies": False, "in_units": rules.scale == 1}
        return {key: value for key, value in asdict(self).items() if key not in unsaid or value != unsaid[key]}

    @property
    def name(self) -> str:
        return "predictors" if self.bank else "replies" if self.replies else "moves"

    def layout(self, rules: Rules) -> Layout:
        moves, dynamite, votes = rules.moves, rules.has_dynamite, self.bank.n_votes if self.bank else 0
        sizes = {"recent": 2 * self.last_moves * (moves + 1), "standing": 8 if dynamite else 3}
        if self.replies:
            if moves != 2:
                raise InputError(f"the replies observation needs a game of two moves, and {rules.name} has {moves}")
            sizes["standing"] = REPLY_FEATURES
        if self.bank:
            rules.require_classic_moves(BANK_ONLY)
            sizes |= {"vote_x": votes, "vote_y": votes, "evidence": votes, "paid": 2 * votes, "frame": 3, "summary": 2}
        if self.bank and dynamite:
            sizes |= {"gain": 25, "prior": 5, "their_prior": 5, "habits": 3 * len(self.bank.habits)}
        starts, length = {}, 0
        for part, size in sizes.items():
            starts[part], length = length, length + size
        return Layout.new(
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
    """`moves`, `predictors` or `replies`, with any parameters: `moves:n=5`, `predictors:bank=large`."""
    if isinstance(spec, Observation):
        return spec
    name, given = split_spec(spec)
    if name not in _OBSERVATIONS:
        raise unknown("observation", name, _OBSERVATIONS)
    values = typed_parameters(name, given, _OBSERVATIONS[name])
    if name != "predictors":
        observation = Observation(values["n"], replies=name == "replies")
        observation.layout(rules)  # Refuses a game that it does not fit.
        return observation
    rules.require_classic_moves(BANK_ONLY)
    if values["bank"].lower() not in BANKS:
        raise unknown("bank", values["bank"], BANKS)
    return Observation(values["n"], standard_bank(values["bank"].lower(), rules.has_dynamite))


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
        features, gates = int(layout.length), _GATE_BLOCKS[self.core] * self.hidden
        if self.head == "response" and not layout.n_votes:
            raise InputError("the response head needs the predictors observation")
        layers = {
            "encoder": (self.encoder, features),
            "core_input": (gates, self.encoder or features),
            "core_hidden": (0 if self.core == "none" else gates, self.hidden),
            "head": (
                GATES + int(layout.n_votes) if self.head == "response" else 2 * logit_count(int(layout.moves)) + 1,
                self.encoder + self.hidden,
            ),
        }
        require_range(
            "the number of weights", sum(rows * (columns + 1) for rows, columns in layers.values()), 1, MAX_WEIGHTS
        )
        return {name: shape for name, shape in layers.items() if shape[0]}

    def weight_shapes(self, layout: Layout) -> dict[str, tuple[int, ...]]:
        layers = self.layers(layout).items()
        return {
            f"{name}.{part}": size for name, shape in layers for part, size in (("weight", shape), ("bias", shape[:1]))
        }
