"""A run's copy of the user's files, with which it resumes from any folder, and after they have gone."""

import logging
from pathlib import Path

from throwdown.agents.run_folder import checkpoint_agents
from throwdown.support.errors import InputError
from throwdown.support.files import read_text, write_whole
from throwdown.training.config import Config
from throwdown.training.config_file import flattened
from throwdown.training.source_files import MAX_SOURCE_BYTES, Sources
from throwdown.training.user_code import CODE_KEYS, UserCode

SOURCES = "source"


def named_code(config: Config) -> dict[str, UserCode]:
    """The code that a config names, by its key."""
    values = flattened(config.model_dump())
    return {key: UserCode.of(values[key]) for key in CODE_KEYS if values.get(key)}


def with_code(config: Config, code: dict[str, UserCode]) -> Config:
    for key, each in code.items():
        section, name = key.split(".")
        config = config.model_copy(update={section: getattr(config, section).model_copy(update={name: each})})
    return config


def with_code_read(config: Config, run: Path) -> Config:
    """Its equal, which carries the files that it names. It imports no torch, so a wrong path is refused at once."""
    config = with_code(config, {key: code.read(run / SOURCES) for key, code in named_code(config).items()})
    _sources(config)
    return config


def store_code(config: Config, run: Path) -> None:
    """Copy the files into the run. Those that they replace are kept, under the last checkpoint that they trained."""
    folder, sources = run / SOURCES, _sources(config)
    stored = {name: read_text(folder / name, MAX_SOURCE_BYTES) for name in sources if (folder / name).is_file()}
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


def _sources(config: Config) -> Sources:
    sources: Sources = {}
    for code in named_code(config).values():
        for name, text in (code.sources or {}).items():
            if sources.setdefault(name, text) != text:
                raise InputError(f"the network and the loss use different files called {name}; rename one")
    return sources
