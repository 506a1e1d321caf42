"""What TensorBoard shows. docs/training.md explains each curve."""

import logging
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import HParam, KVWriter, Logger
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.summary.writer.record_writer import RecordWriter
from torch.utils.tensorboard.summary import hparams, scalar

from throwdown.agents.entrant import agent_entrant
from throwdown.tournament import evaluate
from throwdown.training.config.overrides import flattened
from throwdown.training.league.matchmaker import CURRENT, SNAPSHOTS
from throwdown.training.ppo import SequencePPO
from throwdown.training.run.trainer import Trainer

POINTS = 150
"""About how many points a run's curves get."""
RECENT_MATCHES = 500


@dataclass(frozen=True)
class Status:
    steps: int
    budget: int
    score: float | None
    """The mean return of the latest matches."""


class Curves(BaseCallback):
    def __init__(self, trainer: Trainer, folder: Path, progress: Callable[[Status], None] | None) -> None:
        super().__init__()
        self.trainer, self.folder, self.progress = trainer, folder, progress
        self.recent: deque[float] = deque(maxlen=RECENT_MATCHES)
        self._points_a_reward = 1 if trainer.config.algorithm == "ppo" else trainer.rules.scale

    def _on_training_start(self) -> None:
        self.model.set_logger(Logger(str(self.folder), [EventFile(self.folder, self.trainer.steps)]))
        values = flattened(self.trainer.config.model_dump())
        plain = {key: value if isinstance(value, int | float) else str(value) for key, value in values.items()}
        self.logger.record("hparams", HParam(plain, {"return/all": 0.0, "evaluation/population_return": 0.0}))
        if self.trainer.steps == 0 and self.trainer.config.evaluation.every and self.trainer.pool.evaluation_opponents:
            self._evaluate()
        self.logger.dump(self.trainer.steps)
        self._logged, self._evaluated, self._clock = self.trainer.steps, self.trainer.steps, time.perf_counter()

    def _on_step(self) -> bool:
        self.logger.record_mean("return/per_round", float(self.locals["rewards"].mean()) * self._points_a_reward)
        for index in np.flatnonzero(self.locals["dones"]):
            if episode := (info := self.locals["infos"][index]).get("episode"):
                self.recent.append(episode["r"])
                self.logger.record_mean(f"return/{self.trainer.league.family(info['opponent'])}", episode["r"])
        return True

    def _on_rollout_end(self) -> None:
        """Each move's share: overall, and against copies of itself."""
        trainer, model = self.trainer, self.trainer.model
        groups: dict[str, Any] = {"moves": True}
        if isinstance(model, SequencePPO):
            actions, second_seat = model.rollout.actions, model.rollout.second_seat
            if trainer.partner is trainer:
                groups["moves_against_itself"] = np.isin(model.opponents.families(), (CURRENT, SNAPSHOTS))[
                    model.rollout.opponents
                ]
        else:
            actions = model.rollout_buffer.actions[..., 0].astype(int)
            second_seat = np.broadcast_to(trainer.matches.states["seat"] == 2, actions.shape)
        for group, chosen in groups.items():
            for names, in_seat in self._move_names(second_seat):
                counts = np.bincount(actions[in_seat & chosen], minlength=len(names))
                for name, count in zip(names if counts.any() else (), counts, strict=False):
                    self.logger.record_mean(f"{group}/{name}", count / counts.sum())

    def _move_names(self, second_seat: np.ndarray) -> list[tuple[tuple[str, ...], np.ndarray]]:
        """The moves' names, each set with the rounds that it holds for. Games with unlike moves have none in common."""
        examples = [source.example for source in self.trainer.matches.draw.sources]
        if len({rules.game.names for rules in examples}) == 1:
            return [(examples[0].game.names, np.ones_like(second_seat))]
        is_one_game = len({rules.first_seats_game.names for rules in examples}) == 1
        return [(rules.game.names, second_seat == (rules.seat == 2)) for rules in examples[:2] if is_one_game]

    def _on_rollout_start(self) -> None:
        steps, config = self.trainer.steps, self.trainer.config
        every = config.evaluation.every
        evaluation_due = every > 0 and steps // every > self._evaluated // every
        if evaluation_due or steps - self._logged >= config.steps / POINTS:
            self._log(evaluation_due)
        if self.progress:
            self.progress(Status(steps, config.steps, fmean(self.recent) if self.recent else None))

    def _on_training_end(self) -> None:
        if self.trainer.steps > self._logged:
            self._log(self.trainer.config.evaluation.every > 0)

    def _log(self, with_evaluation: bool) -> None:
        steps = self.trainer.steps
        self.logger.record("time/steps_per_second", (steps - self._logged) / (time.perf_counter() - self._clock))
        if self.recent:
            self.logger.record("return/all", fmean(self.recent))
        if with_evaluation and self.trainer.pool.evaluation_opponents:
            self._evaluate()
        self.logger.dump(steps)
        self._logged, self._clock = steps, time.perf_counter()

    def _evaluate(self) -> None:
        trainer = self.trainer
        (evaluation,) = evaluate(
            agent_entrant(trainer.agent()),
            trainer.pool.evaluation_opponents,
            trainer.rules,
            matches=trainer.config.evaluation.matches,
            seed=trainer.seed,
            exploitability=False,
        )
        self.logger.record("evaluation/population_return", evaluation.population_return.value)
        for name, score in evaluation.opponents.items():
            self.logger.record(f"evaluation_by_bot/{name}", score.utility.value)
        self._evaluated = trainer.steps


class EventFile(KVWriter):
    """Takes numbers and hyperparameters from an SB3 logger. If a write fails, it warns and the run goes on.

    torch's `SummaryWriter` writes in a thread of its own, whose failure prints a traceback and ends the run.
    """

    def __init__(self, folder: Path, steps: int) -> None:
        self.path, self.failed = folder / f"events.out.tfevents.{time.time():.6f}", False
        # After a crash, this start hides the points that lie beyond the checkpoint.
        start = Event(step=steps + 1 if steps else 0, session_log=SessionLog(status=SessionLog.START))
        self._append([Event(file_version="brain.Event:2"), start])

    def write(self, key_values: dict[str, Any], key_excluded: dict[str, tuple[str, ...]], step: int = 0) -> None:
        summaries = []
        for key, value in key_values.items():
            if isinstance(value, HParam):
                summaries += hparams(dict(value.hparam_dict), dict(value.metric_dict))
            elif "tensorboard" not in key_excluded[key]:
                summaries.append(scalar(key, value))
        self._append([Event(step=step, summary=summary) for summary in summaries])

    def close(self) -> None:
        """No file stays open between writes."""

    def _append(self, events: list[Event]) -> None:
        # A record that was cut short would hide all that came after it.
        if self.failed:
            return
        try:
            self.path.parent.mkdir(exist_ok=True)
            with self.path.open("ab") as file:
                for event in events:
                    event.wall_time = time.time()
                    RecordWriter(file).write(event.SerializeToString())
        except OSError as error:
            self.failed = True
            logging.getLogger("throwdown").warning(
                f"Cannot write the curves in {self.path.parent}: {error.strerror}. Training goes on without them."
            )
