"""Writing an export: checking the request, making the file's contents, and trying them out."""

import os
from pathlib import Path

from throwdown.agents.agent import Agent, load_agent
from throwdown.agents.entrant import AgentEntrant, CompiledAgent, agent_entrant, load_entrant
from throwdown.agents.names import agent_files
from throwdown.formats.export.html import html_source, page_script, shown_name
from throwdown.formats.export.javascript import javascript_source
from throwdown.formats.export.library import library_bytes, native_ruby_source
from throwdown.formats.export.native.platforms import Platform, platform_named
from throwdown.formats.export.python import python_source, shim_source
from throwdown.formats.export.targets import Target, target_named
from throwdown.formats.export.trial import try_graph, try_out
from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules, parse_rules
from throwdown.support.errors import InputError, option
from throwdown.support.extras import import_extra
from throwdown.support.files import write_whole

DEFAULT_NAME = "ThrowdownAgent"
DEFAULT_AUTHOR = "Trained with Throwdown"
MAX_AUTHOR_LENGTH = 200

_MODULES_OF_EXTRA = {"native": ["ziglang"], "onnx": ["onnx", "onnxruntime"]}


def export_agent(
    entrant: Entrant | Agent | str | os.PathLike[str],
    format: str,
    path: Path | str,
    name: str | None = None,
    rules: Rules | str | None = None,
    force: bool = False,
    *,
    native: bool = False,
    platform: str | None = None,
    author: str | None = None,
    trial: bool = True,
) -> Rules:
    """Write an agent as one file in a contest's format, and give the rules that it was written for.

    Args:
        entrant: An agent, or a name of one: `champion`, a file, a run or a checkpoint.
        format: The contest's, such as `fcc`, `kaggle` or `js`.
        path: The file to write.
        name: What its class and its bot are called: `ThrowdownAgent`, or on a page, the agent's own name.
        rules: The rules that it is to play by, in place of the contest's.
        force: Replace the file if it exists.
        native: For `ruby`: carry a shared library, and need no Python.
        platform: For a shared library: the system to build for.
        author: For `library` and `c`: who made it.
        trial: Play a short match with the file first, if this machine can run it.
    """
    target, path = target_named(format, native), Path(path)
    if name is not None:
        target.check_name(name)
    built_for, author = _platform(target, platform, path), _author(target, author)
    if not isinstance(entrant, Entrant):
        entrant = _entrant_of(entrant, parse_rules(rules or target.home_rules))
    if not isinstance(entrant, AgentEntrant):
        raise InputError(f'"{entrant.name}" is not a trained agent; export champion, an agent file or a run')
    if target.extra == "native" and not isinstance(entrant, CompiledAgent):
        others = f"use {option('format')} player, kaggle or another in Python, or onnx"
        raise InputError(f'"{entrant.name}" has a network of its own, which cannot be compiled; {others}')
    rules = target.rules_for(entrant, rules)
    name = name or (shown_name(entrant) if target.name == "html" else DEFAULT_NAME)
    # Only in these two does the referee tell an entry its seat.
    rules = rules if target.name in ("player", "kaggle") else rules.seatings[0]
    _require_free(path, force)
    for module in _MODULES_OF_EXTRA.get(target.extra, ()):
        import_extra(module, target.extra, "this format")

    if target.name == "onnx":
        content: str | bytes = _onnx_content(entrant, rules, name, trial)
    else:
        content = _content(target, entrant, rules, name, author, built_for)
        if trial:
            # A page is tried by the script inside it.
            entry = page_script(entrant, rules) if target.name == "html" else content
            try_out(entry, target, built_for, rules)
    write_whole(path, content)
    return rules


def _entrant_of(agent: Agent | str | os.PathLike[str], rules: Rules) -> AgentEntrant:
    if not isinstance(agent, Agent) and len(files := agent_files(agent, rules)) == 1:
        return load_entrant(files[0].path, files[0].name, files[0].parameters)
    return agent_entrant(agent if isinstance(agent, Agent) else load_agent(agent))


def _content(
    target: Target, entrant: AgentEntrant, rules: Rules, name: str, author: str, platform: Platform | None
) -> str | bytes:
    if platform:
        write = library_bytes if target.name == "library" else native_ruby_source
        return write(entrant, rules, name, author, platform)
    if target.name == "js":
        return javascript_source(entrant, rules, name)
    if target.name == "html":
        return html_source(entrant, rules, name)
    if target.language == "python":
        return python_source(entrant, rules, name, adapter=target.name)
    return shim_source(entrant, rules, name, author, target.language)


def _onnx_content(entrant: AgentEntrant, rules: Rules, name: str, trial: bool) -> bytes:
    from throwdown.formats.export.onnx_model import onnx_model

    network = onnx_model(entrant, rules, name)
    if trial:
        try_graph(network, entrant, rules)
    return network.model


def _platform(target: Target, name: str | None, path: Path) -> Platform | None:
    """The system that a shared library is built for, in the formats that have one."""
    if target.extra == "native" and target.name in ("library", "ruby"):
        return platform_named(name, path.suffix)
    if name is not None:
        raise InputError(
            f"{option('target')} is only for {option('format')} library, and ruby with {option('native', True)}"
        )
    return None


def _author(target: Target, author: str | None) -> str:
    if author is None:
        return DEFAULT_AUTHOR
    if target.entered_as != "c":
        raise InputError(f"{option('author')} is only for {option('format')} library and c, whose contest asks for one")
    if len(author) > MAX_AUTHOR_LENGTH or not author.isprintable():
        raise InputError(f"{option('author')} must be one line of {MAX_AUTHOR_LENGTH} characters at most")
    return author


def _require_free(path: Path, force: bool) -> None:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a plain file; give -o the name of a file to write")
        if not force and (path.exists() or path.is_symlink()):
            raise InputError(f"{path} exists; add {option('force', True)} to replace it")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
