"""A run's copy of the user's files, with which it resumes from any folder, and after they have gone."""

import copy
import logging
from collections.abc import Iterable
from pathlib import Path

from throwdown.agents.run_folder import checkpoint_agents
from throwdown.support.errors import InputError
from throwdown.support.files import read_bytes, write_whole
from throwdown.support.fingerprint import fingerprint_of
from throwdown.training.config.overrides import flattened
from throwdown.training.config.schema import Config
from throwdown.training.user_code.reference import CODE_KEYS, UserCode
from throwdown.training.user_code.source_files import MAX_SOURCE_BYTES, Sources

SOURCES = "source"
_FINGERPRINT = ".fingerprint"


def with_code_read(config: Config, copies: Path | None) -> Config:
    """Its equal, which carries the files that it names. It imports no torch, so a wrong path is refused at once."""
    read = {key: code.read(copies) for key, code in _named_code(config).items()}
    sources = _sources(read.values())
    for key, code in read.items():
        # Imports inside functions are served from the files of whichever was loaded last, so each carries them all.
        code = copy.copy(code)
        code.sources = code.sources and sources
        section, name = key.split(".")
        config = config.model_copy(update={section: getattr(config, section).model_copy(update={name: code})})
    return config


def store_code(config: Config, run: Path) -> None:
    """Copy the files into the run. Those that they replace are kept, under the last checkpoint that they trained."""
    folder, sources = run / SOURCES, _to_store(config)
    stored = _stored(folder, sources)
    changed = [name for name in stored if stored[name] != sources[name]]
    if changed and (checkpoints := checkpoint_agents(run)):
        earlier = folder / f"until-{checkpoints[-1][1].parent.name}"
        for name, text in stored.items():
            if not (earlier / name).exists():
                write_whole(earlier / name, text)
        logging.getLogger("throwdown").info(
            f"{', '.join(changed)} has changed since this run last trained. The earlier text is in {earlier}."
        )
    for name, text in sources.items():
        if text != stored.get(name):
            write_whole(folder / name, text)


def warn_unless_resumable(configs: Iterable[Config]) -> None:
    """Say at the start which classes and functions another process could not find by their names."""
    lost: dict[str, None] = {}
    for config in configs:
        lost |= dict.fromkeys(code for code in _named_code(config).values() if not code.is_importable)
        lost |= dict.fromkeys(player for player in config.league.players if isinstance(player, UserCode))
    if lost:
        logging.getLogger("throwdown").warning(
            f"Only this notebook or script has {', '.join(lost)}, so training cannot be resumed elsewhere. "
            "To resume it from anywhere, put that in a file, and name the file in the config."
        )


def changed_code(config: Config, run: Path) -> list[str]:
    """The files, and a notebook's classes and functions, that are no longer as the run trained with them."""
    sources = _to_store(with_code_read(config, run / SOURCES))
    stored = _stored(run / SOURCES, sources)
    return [name.removesuffix(_FINGERPRINT) for name, text in stored.items() if text != sources[name]]


def _to_store(config: Config) -> Sources:
    """Each file's text, and for code that has no file, its fingerprint."""
    named = _named_code(config)
    unfiled = {key: code for key, code in named.items() if code.target is not None and not code.sources}
    prints = {key + _FINGERPRINT: fingerprint_of(code.target, code_only=True) for key, code in unfiled.items()}
    return _sources(named.values()) | {name: text for name, text in prints.items() if text}


def _stored(folder: Path, names: Iterable[str]) -> Sources:
    return {name: read_bytes(folder / name, MAX_SOURCE_BYTES).decode() for name in names if (folder / name).is_file()}


def _named_code(config: Config) -> dict[str, UserCode]:
    values = flattened(config.model_dump())
    return {key: UserCode.of(values[key]) for key in CODE_KEYS if values.get(key)}


def _sources(codes: Iterable[UserCode]) -> Sources:
    sources: Sources = {}
    for code in codes:
        for name, text in (code.sources or {}).items():
            if sources.setdefault(name, text) != text:
                raise InputError(f"the network and the loss use different files called {name}; rename one")
    return sources
