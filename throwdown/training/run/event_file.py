"""Writing TensorBoard's event file."""

import logging
import time
from pathlib import Path
from typing import Any

from stable_baselines3.common.logger import HParam, KVWriter
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.summary.writer.record_writer import RecordWriter
from torch.utils.tensorboard.summary import hparams, scalar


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
