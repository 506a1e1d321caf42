"""Checkpoints. Each holds an agent file; the latest also holds all that training needs to go on exactly."""

import hashlib
import json
import logging
import zlib
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
import torch

from throwdown.agents.run_folder import AGENT_FILE, CHECKPOINTS, checkpoint_folder
from throwdown.compiled.cache import PACKAGE, source_hash
from throwdown.envs.slots import Opponent
from throwdown.support.errors import InputError
from throwdown.support.files import remove_partial_files, write_whole
from throwdown.support.threads import ThreadPool
from throwdown.training.league.matchmaker import SNAPSHOTS
from throwdown.training.ppo.collector import Arrays
from throwdown.training.run.trainer import Trainer

FORMAT_VERSION = 3
BLOCK_WORDS = 64
STATE_FILE = "state.safetensors"


def save_checkpoints(trainers: dict[Path, Trainer]) -> None:
    """Of a run's learners, by folder. Earlier states go only once all are saved, so that they always share one."""
    for run, trainer in trainers.items():
        _save(trainer, run)
    for run, trainer in trainers.items():
        for older in set(run.glob(f"{CHECKPOINTS}/*/{STATE_FILE}")) - {
            checkpoint_folder(run, trainer.steps) / STATE_FILE
        }:
            older.unlink()
        remove_partial_files(run)


def _save(trainer: Trainer, run: Path) -> None:
    folder, agent = checkpoint_folder(run, trainer.steps), trainer.agent()
    optimizer = trainer.model.policy.optimizer.state_dict()["state"]
    arrays = {
        f"optimizer/{index}/{key}": value.cpu().numpy()
        for index in optimizer
        for key, value in optimizer[index].items()
    }
    for snapshot in trainer.league.copies(SNAPSHOTS):
        arrays |= {f"{snapshot.name}/{key}": value for key, value in snapshot.weights.items()}
    matches = _match_arrays(trainer)
    with closing(ThreadPool(trainer.workers)) as threads:
        arrays |= zip(
            (f"matches/{name}" for name in matches), threads.map(_packed, list(matches.values())), strict=True
        )
    description = {
        "version": FORMAT_VERSION,
        "code": _code_hash(),
        "checksum": _checksum(arrays),
        "snapshots_taken": trainer.league.snapshots_taken,
        "snapshot_scores": trainer.league.snapshot_scores,
        "rng": trainer.matches.rng.getstate(),
        "opponents": [_describe(trainer.matches.opponents[index]) for index in range(len(trainer.matches))],
    }
    write_whole(folder / STATE_FILE, safetensors.numpy.save(arrays, {"throwdown": json.dumps(description)}))
    # The agent file goes last: it marks the checkpoint as complete.
    agent.save(folder / AGENT_FILE)


def restore_checkpoint(trainer: Trainer, run: Path, steps: int) -> None:
    """The trainer has started from that checkpoint's agent."""
    description, arrays = _read_state(checkpoint_folder(run, steps) / STATE_FILE)
    trainer.model.num_timesteps = steps

    optimizer = trainer.model.policy.optimizer
    state: dict[int, dict[str, torch.Tensor]] = {}
    for name, array in _under("optimizer", arrays).items():
        index, key = name.split("/")
        state.setdefault(int(index), {})[key] = torch.tensor(array)
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    for snapshot in trainer.league.copies(SNAPSHOTS):
        snapshot.set_weights(_under(snapshot.name, arrays))
    trainer.league.snapshots_taken = description["snapshots_taken"]
    trainer.league.snapshot_scores = description["snapshot_scores"]

    if description["code"] == _code_hash():
        _restore_matches(trainer, description, _under("matches", arrays))
    else:
        logging.getLogger("throwdown").info("Throwdown has changed since this checkpoint, so its matches start afresh.")


def _read_state(path: Path) -> tuple[dict[str, Any], Arrays]:
    try:
        with safetensors.safe_open(path, "numpy") as file:
            description = json.loads(file.metadata()["throwdown"])
            arrays = {name: file.get_tensor(name) for name in list(file.keys())}
        if description["version"] > FORMAT_VERSION:
            raise InputError(f"{path} has checkpoint format {description['version']}; upgrade Throwdown to resume it")
        # Version 1 has no checksum, but each of its compressed arrays has its own.
        if description["version"] == 1:
            for array in _under("matches", arrays).values():
                zlib.decompress(array.data)
        elif description["checksum"] != _checksum(arrays):
            raise ValueError("wrong checksum")
    except InputError:
        raise
    except (OSError, safetensors.SafetensorError, ValueError, KeyError, TypeError, zlib.error) as error:
        raise InputError(
            f"{path} is missing or damaged; start a new run with {path.parent} as its start_from"
        ) from error
    return description, arrays


def _checksum(arrays: Arrays) -> int:
    checksum = 0
    for name in sorted(arrays):
        checksum = zlib.crc32(arrays[name].tobytes(), checksum)
    return checksum


def _match_arrays(trainer: Trainer) -> Arrays:
    """The matches in play, as arrays to store, or to overwrite with what was stored."""
    matches = trainer.matches
    programs = {index: opponent.program for index, opponent in matches.opponents.items() if opponent.program}
    return {
        "states": matches.states,
        "tables": matches.slots,
        **trainer.model.match_state(),
        **{f"opponent {index}": program.memory.base for index, program in programs.items()},
    }


def _describe(opponent: Opponent) -> dict[str, Any]:
    rounds = opponent.seat.rounds_told() if opponent.seat else []
    return {"name": opponent.entrant.name, "seed": opponent.seed, "source": opponent.source, "rounds": rounds}


def _restore_matches(trainer: Trainer, description: dict[str, Any], packed: Arrays) -> None:
    matches = trainer.matches
    version, words, gauss = description["rng"]
    matches.rng.setstate((version, tuple(words), gauss))
    matches.clear()
    for index, saved in enumerate(description["opponents"]):
        if seat := matches.seat(index, trainer.league.named(saved["name"]), saved["seed"], saved["source"]).seat:
            # A Python opponent's memory cannot be stored, but playing its match again rebuilds it.
            for mine, theirs in saved["rounds"]:
                seat.choose()
                seat.tell(mine, theirs)
    trainer.model.start_collecting()
    addresses, arrays = matches.slots["opponent"].copy(), _match_arrays(trainer)
    for name, array in arrays.items():
        if name in packed:
            _unpack(packed[name], _bytes_of(array))
    matches.slots["opponent"] = addresses
    trainer.model.load_match_state(arrays)


def _code_hash() -> str:
    """Stored matches are raw records, which only the code that wrote them can be trusted to read."""
    sources = [Path(__file__), *sorted((PACKAGE / "opponents").glob("**/*.py"))]
    return hashlib.blake2b("".join(map(source_hash, sources)).encode(), digest_size=10).hexdigest()


def _bytes_of(array: np.ndarray) -> np.ndarray:
    return array.reshape(-1).view(np.uint8)


def _packed(array: np.ndarray) -> np.ndarray:
    """Records are mostly room for larger games, so only the blocks that hold anything are compressed."""
    blocks, rest = _blocks(_bytes_of(array))
    used = blocks.any(axis=1)
    return np.frombuffer(zlib.compress(used.tobytes() + rest.tobytes() + blocks[used].tobytes(), 1), np.uint8)


def _unpack(packed: np.ndarray, data: np.ndarray) -> None:
    blocks, rest = _blocks(data)
    used, rest[:], held = np.split(
        np.frombuffer(zlib.decompress(packed.data), np.uint8), np.cumsum([len(blocks), len(rest)])
    )
    blocks[blocks.any(axis=1)] = 0
    blocks[used > 0] = np.frombuffer(held.tobytes(), np.uint64).reshape(-1, BLOCK_WORDS)


def _blocks(data: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    whole, rest = np.split(data, [len(data) - len(data) % (8 * BLOCK_WORDS)])
    return whole.view(np.uint64).reshape(-1, BLOCK_WORDS), rest


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(f"{prefix}/"): array for name, array in arrays.items() if name.startswith(f"{prefix}/")}
