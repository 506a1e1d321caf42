"""The training config. Every key is documented here, and docs/configs.md is checked against it."""

import logging
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from throwdown.agents.agent import Agent
from throwdown.agents.forward import MAX_WIDTH
from throwdown.agents.policies.graph import GraphNetwork
from throwdown.agents.shapes import NetworkShape, Observation, observation_for
from throwdown.formats import LoadOptions
from throwdown.game.draws import RulesDraw, parse_draw
from throwdown.game.rules import Rules
from throwdown.opponents.bot import Plays, cooperation_first
from throwdown.support.errors import InputError
from throwdown.support.specs import split_spec
from throwdown.training.config.values import (
    ANY_CASE,
    MAX_WEIGHT,
    Code,
    Names,
    Options,
    Real,
    Weight,
    Whole,
    as_number,
    as_players,
    held_rules,
)
from throwdown.training.networks.factory import BUNDLED, NetworkFactory
from throwdown.training.user_code.reference import object_or_text

FORMAT_VERSION = 4
MAX_ROLLOUT = 2**19
LONG_HORIZON = {"gamma": 0.98, "gae_lambda": 0.92, "value_weight": 20, "future_weight": 1}
"""The defaults of `ppo` where both players can gain. There a move matters mostly through how it is answered."""


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class NetworkConfig(Section):
    encoder: Whole = Field(default=64, ge=0, le=MAX_WIDTH)
    """The width of the layer before the core; 0 for none."""
    core: Annotated[Literal["gru", "lstm", "none"], ANY_CASE] = "gru"
    """`gru`, `lstm`, or `none` for a layer without memory."""
    hidden: Whole = Field(default=32, ge=1, le=MAX_WIDTH)
    """The width of the core."""
    factory: Code = None
    """A network in place of the built-in one, as `file.py:Class` or `package.module:Class`.

    `memory` and `memory-v2` name two examples that come with Throwdown.
    """
    options: Options = Field(default_factory=dict)
    """Keyword arguments for that class."""

    def shape(self, has_votes: bool) -> NetworkShape | NetworkFactory:
        if self.factory:
            return NetworkFactory(self.factory, self.options)
        return NetworkShape(self.encoder, self.core, self.hidden, "response" if has_votes else "linear")

    def continuing(self, stored: NetworkShape | GraphNetwork) -> NetworkShape | NetworkFactory:
        """The network of an agent to start from. Its class must be named here, as an agent file causes no import."""
        if isinstance(stored, NetworkShape):
            if self.factory:
                raise InputError("the agent to start from has the built-in network; leave network.factory out")
            return stored
        if stored.factory.lower() in BUNDLED and (self.factory or "memory").lower() in BUNDLED:
            return NetworkFactory(stored.factory, stored.options | self.options)
        if not self.factory:
            raise InputError(f"the agent to start from has {stored.factory}; name that class in network.factory")
        same_class = stored.factory.rpartition(":")[2] == self.factory.rpartition(":")[2]
        return NetworkFactory(self.factory, stored.options | self.options if same_class else self.options)


class PpoConfig(Section):
    """The hyperparameters and the loss: a config's `ppo` section."""

    matches: Whole = Field(default=256, ge=1, le=4096)
    """Matches played at once."""
    sequence: Whole = Field(default=16, ge=1, le=MAX_ROLLOUT)
    """Rounds of each match between updates; gradients flow back this far. It may be a whole match."""
    minibatches: Whole = Field(default=1, ge=1, le=4096)
    """Gradient steps in each pass over a rollout. Each takes whole sequences."""
    epochs: Whole = Field(default=1, ge=1, le=64)
    """Passes over each rollout."""
    learning_rate: Real = Field(default=2e-3, gt=0, le=1)
    """At the start; it falls in a straight line."""
    final_learning_rate: Real = Field(default=0, ge=0, le=1)
    """At the last step."""
    gamma: Real = Field(default=0.9, ge=0, lt=1)
    """The discount a round."""
    gae_lambda: Real = Field(default=0.8, ge=0, le=1)
    """How far advantages look before they trust the value."""
    final_gae_lambda: Annotated[Real, Field(ge=0, le=1)] | None = None
    """Its value at the last step, which it reaches in a straight line. Without one, it stays as it is."""
    clip: Real = Field(default=0.2, gt=0, le=MAX_WEIGHT)
    """PPO's limit on the probability ratio."""
    entropy: Weight = 0.02
    """The weight of the pull toward the equilibrium mix, in the table's scale a round."""
    final_entropy: Weight | None = None
    """That weight at the last step, which it reaches in a straight line. Without one, it stays as it is."""
    value_weight: Weight = 1.0
    """The weight of the value loss."""
    prediction_weight: Weight = 1.0
    """The weight of the loss for forecasting the opponent's move."""
    all_action: bool = True
    """Learn from what every move would have paid this round, not only from the one played."""
    future_weight: Weight = 0.5
    """With `all_action`, the weight of what a move does to later rounds."""
    alignment: Weight = 0.0
    """The weight of advantage alignment, which teaches it to repay kindness and harm. It turns `all_action` off."""
    max_grad_norm: Real = Field(default=1.0, gt=0)
    """Longer gradients are scaled down to this."""
    loss: Code = None
    """A function that changes, replaces or adds to the loss, as `file.py:function` or `package.module:function`."""
    loss_options: Options = Field(default_factory=dict)
    """Keyword arguments for that function."""

    @model_validator(mode="before")
    @classmethod
    def _align_whole_advantages(cls, values: Any) -> Any:
        is_aligned = isinstance(values, dict) and as_number(values.get("alignment", 0)) not in (0, "0")
        return values | {"all_action": False} if is_aligned else values

    def suited_to(self, rules: Rules) -> Self:
        """With the defaults of this game for the keys that were not given."""
        unset = {key: value for key, value in LONG_HORIZON.items() if key not in self.model_fields_set}
        return self if rules.is_zero_sum else self.model_copy(update=unset)

    def learning_rate_at(self, remaining: float) -> float:
        # Stock SB3 asks after a rollout, so its last update would otherwise get a rate of zero, or below.
        return self.final_learning_rate + (self.learning_rate - self.final_learning_rate) * max(remaining, 0.01)

    def at(self, remaining: float) -> Self:
        """These settings with this share of the run left: `entropy` and `gae_lambda` move toward their final values."""
        ends = {"entropy": (self.entropy, self.final_entropy), "gae_lambda": (self.gae_lambda, self.final_gae_lambda)}
        now = {key: last + (first - last) * remaining for key, (first, last) in ends.items() if last is not None}
        return self.model_copy(update=now)


class Shares(Section):
    generated: Weight = 0.7
    """The share of matches against generated bots. Shares are scaled to add up to 1."""
    zoo: Weight = 0.15
    """Against the zoo."""
    players: Weight = 0.25
    """Against `league.players`, if there are any."""
    current: Weight = 0.05
    """Against the policy as it stands."""
    snapshots: Weight = 0.1
    """Against frozen earlier policies."""


class Breeding(Section):
    generations: Whole = Field(default=0, ge=0, le=100)
    """How often the generated bots play each other and are drawn again by score. It trains against all generations."""
    population: Whole = Field(default=4000, ge=2, le=10_000)
    """The bots in each generation, up to 10,000."""


class LeagueConfig(Section):
    shares: Shares = Shares()
    breeding: Breeding = Breeding()
    players: Annotated[Any, BeforeValidator(as_players)] = Field(default_factory=list)
    """Your own opponents, as a list or with a weight each: any that a command takes, or from Python, classes.

    Those that know only rock-paper-scissors are left out of other games.
    """
    python: str | None = None
    """The Python, or virtual environment, that runs Python 3 bot files, here and in `evaluation.against`.

    `--python` sets it.
    """
    hold_out: Names = Field(default_factory=list)
    """Bots, groups and generated families (`generated:drift`) that it never trains against."""
    snapshot_every: Whole = Field(default=500_000, ge=1)
    """Steps between snapshots."""
    snapshots_kept: Whole = Field(default=8, ge=1, le=64)
    """A new snapshot replaces the oldest of this many."""
    snapshot_noise: Real = Field(default=0, ge=0, le=10)
    """The spread of random noise added to a snapshot's weights. It gives pure self-play some habits to learn from."""
    handicap: Real = Field(default=0, ge=0, le=1)
    """The share of a snapshot's matches that it plays with a random handicap."""
    prioritise: bool = True
    """Meet more often the snapshots that it does worst against."""

    def load_options(self) -> LoadOptions:
        return LoadOptions(python=self.python)

    def listed_players(self) -> Any:
        """`players` as the roster takes them."""
        if isinstance(self.players, dict):
            return {object_or_text(player): weight for player, weight in self.players.items()}
        return [object_or_text(player) for player in self.players]


class EvaluationConfig(Section):
    every: Whole = Field(default=1_000_000, ge=0)
    """Steps between evaluations for the curves; 0 for none."""
    against: Names = Field(default_factory=lambda: ["zoo"])
    """The opponents in those evaluations, and in the closing table."""
    matches: Whole = Field(default=1, ge=1, le=1000)
    """Matches against each for the curves."""
    final_matches: Whole = Field(default=4, ge=0, le=1000)
    """Matches against each for the closing table; 0 for none."""


class Config(Section):
    """All that decides a training run. Every key has a default."""

    version: Whole = FORMAT_VERSION
    """The version of this format."""
    algorithm: Annotated[Literal["ppo", "sb3-recurrent"], ANY_CASE] = "ppo"
    """`ppo` is ours; `sb3-recurrent` is stock RecurrentPPO with one shared LSTM of `network.hidden`."""
    rules: str | dict[str, Any] | list[str | dict[str, Any]] = "classic"
    """A rule set, a bundled game or a game file, with any parameters. A run stores a game file's contents here.

    Each match draws from a list, and gets a fresh table under `generated:moves=N`, `generated:dilemma` or
    `generated:two-moves`.
    """
    learners: Whole = Field(default=1, ge=1, le=2)
    """With 2, two networks that share nothing and meet only each other, in the runs `learner-1` and `learner-2`."""
    observation: str = "predictors"
    """`moves`, `predictors`, `votes` or `replies`, with any parameters: `moves:n=5`, `predictors:bank=large`."""
    steps: Whole = Field(default=3_000_000, ge=1, le=10**10)
    """The budget, in rounds over all matches; rounded up to whole rollouts."""
    seed: Whole | None = Field(default=None, ge=0, lt=2**63)
    """Without one, it comes from the system and is saved with the run."""
    device: Annotated[str, ANY_CASE] = "cpu"
    """The torch device: `cpu`, `cuda`, `mps`, or `auto` for a GPU if there is one."""
    start_from: str | None = None
    """An agent file, a run or a shipped agent to go on from. Its observation and network replace the config's."""
    match_bonus: Real = Field(default=0.0, ge=-1e6, le=1e6)
    """Added to the last reward of a won match, and taken from that of a lost one."""
    checkpoint_every: Whole = Field(default=1_000_000, ge=1)
    """Steps between checkpoints."""
    network: NetworkConfig = NetworkConfig()
    ppo: PpoConfig = PpoConfig()
    league: LeagueConfig = LeagueConfig()
    evaluation: EvaluationConfig = EvaluationConfig()

    @model_validator(mode="before")
    @classmethod
    def _suit_the_game(cls, values: Any) -> Any:
        try:
            rules = (draw := parse_draw(values["rules"])).first
        except (KeyError, TypeError, AttributeError, InputError):
            return values  # Any fault is reported with its key.
        if rules.is_zero_sum:
            needs_sticks = rules.has_dynamite and values.get("observation") == "votes"
            return {**values, "observation": "predictors"} if needs_sticks else values
        ppo = values.get("ppo", {})
        ppo = ppo.model_dump(exclude_unset=True) if isinstance(ppo, PpoConfig) else ppo
        # The bank needs a zero-sum game, and a bundled config must train in any.
        observation = values.get("observation", "predictors")
        if isinstance(observation, str) and split_spec(observation)[0] in ("predictors", "votes"):
            needs_table = not draw.is_fixed and all(each.example.has_cooperation for each in draw.sources)
            observation = "replies:table=true" if needs_table else "replies" if rules.game.size == 2 else "moves"
        return {**values, "observation": observation, "ppo": LONG_HORIZON | ppo if isinstance(ppo, dict) else ppo}

    @field_validator("rules", mode="before")
    @classmethod
    def _hold_the_game(cls, rules: Any) -> Any:
        """So that a run and its agent outlive the game file."""
        return list(map(held_rules, rules)) if isinstance(rules, list | tuple) else held_rules(rules)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        self.parsed_observation()
        if self.learners == 2 and self.parsed_rules().seat:
            raise ValueError("two learners take a seat each, so leave `seat` out of the rules")
        if self.ppo.minibatches > self.ppo.matches:
            raise ValueError("ppo.minibatches cannot exceed ppo.matches")
        if self.ppo.matches * self.ppo.sequence > MAX_ROLLOUT:
            raise ValueError(f"ppo.matches times ppo.sequence must be at most {MAX_ROLLOUT:,}")
        network, ppo = self.network, self.ppo
        is_built_in = self.algorithm == "ppo" and not network.factory
        for key, value, needed, present in (
            ("network.factory", network.factory, "algorithm: ppo", self.algorithm == "ppo"),
            ("ppo.loss", ppo.loss, "algorithm: ppo", self.algorithm == "ppo"),
            ("ppo.final_entropy", ppo.final_entropy is not None, "algorithm: ppo", self.algorithm == "ppo"),
            ("ppo.final_gae_lambda", ppo.final_gae_lambda is not None, "algorithm: ppo", self.algorithm == "ppo"),
            ("network.options", network.options, "network.factory", network.factory),
            ("ppo.alignment", ppo.alignment, "algorithm: ppo", self.algorithm == "ppo"),
            (
                "drawing games of several sizes",
                not self.parsed_draw().has_one_size,
                "the built-in network",
                is_built_in,
            ),
            ("ppo.loss_options", ppo.loss_options, "ppo.loss", ppo.loss),
        ):
            if value and not present:
                raise ValueError(f"{key} needs {needed}")
        return self

    def parsed_rules(self) -> Rules:
        """Of rules that are drawn, the first."""
        return self.parsed_draw().first

    def parsed_draw(self) -> RulesDraw:
        return parse_draw(self.rules)

    def parsed_observation(self) -> Observation:
        return observation_for(self.observation, self.parsed_draw())

    def network_shape(self, start: Agent | None = None) -> NetworkShape | NetworkFactory:
        """The network to train: the config's, or that of the agent to start from."""
        if start is not None:
            return self.network.continuing(start.network)
        if self.algorithm == "sb3-recurrent":
            return NetworkShape(0, "lstm", self.network.hidden, "linear")
        return self.network.shape(self.parsed_observation().bank is not None)


def warn_if_short_sighted(config: Config) -> None:
    """Say so if, as the learner counts it, a defection pays against a grudger, or else against tit for tat."""
    rules, ppo = config.parsed_rules(), config.ppo
    if not Plays.DILEMMA.covers(rules.game) or ppo.alignment:
        return
    (reward, sucker), (temptation, punishment) = cooperation_first(rules.game.payoffs)
    # Without a value, only the advantages' own reach tells of later rounds.
    discount = ppo.gamma * (1 - rules.end_chance) * (1 if ppo.value_weight else ppo.at(0).gae_lambda)
    weight = ppo.future_weight if ppo.all_action and config.algorithm == "ppo" else 1
    gain, next_round = temptation - reward, weight * discount * (rules.rounds > 1)
    if gain >= next_round / (1 - discount) * (reward - punishment):
        outcome = "can only learn to defect, even against a grudger"
    # Where taking turns pays more than cooperating, no setting is to blame.
    elif reward - sucker > gain >= next_round * (reward - sucker):
        outcome = "will learn to defect against tit for tat"
    else:
        return
    logging.getLogger("throwdown").warning(
        f"This config {outcome}: the next round counts for only {next_round:.2f} of this one. "
        "Keep ppo.gamma and ppo.future_weight near 1, ppo.value_weight above 0, and the matches long."
    )
