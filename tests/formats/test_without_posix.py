"""Only isolation needs what Windows lacks."""

import re
import sys
from pathlib import Path

import throwdown
from tests.formats.bots import PAPER, run_python, write
from tests.training.tiny import ONLY_PLAYERS, tiny
from throwdown.training.run import train

POSIX_MODULES = ("fcntl", "resource", "termios", "tty", "pty", "grp", "pwd")


def test_only_isolation_imports_posix_modules():
    package = Path(throwdown.__file__).parent
    imports_one = re.compile(rf"^ *(import|from) ({'|'.join(POSIX_MODULES)})\b", re.MULTILINE)
    folders = {path.parent for path in package.rglob("*.py") if imports_one.search(path.read_text())}
    assert folders == {package / "formats" / "entries" / "isolation"}


def test_players_agents_and_envs_work_and_isolation_is_refused(tmp_path):
    write(tmp_path, {"bot.py": PAPER})
    script = f"""
        import os, sys
        sys.modules.update(dict.fromkeys({POSIX_MODULES}))
        del os.fork, os.register_at_fork, os.setsid, os.killpg, os.getuid, os.sched_getaffinity
        from throwdown.cli import main
        from throwdown.envs import parallel_env
        parallel_env().reset(seed=0)
        assert main(["match", "abbey", "kris"]) == 0
        flags = "-m", "5", "--matches", "1", "--in-process", "--out", "out"
        assert main(["tournament", "champion", "bot.py", *flags]) == 0
        assert main(["match", "rock", "bot.py"]) == 2
    """
    assert "POSIX system such as Linux; if you trust it, add --in-process" in run_python(tmp_path, script).stderr


def test_training_works(tmp_path, monkeypatch):
    """In this process, which has torch loaded already. The first test covers the imports that were made before."""
    isolation = [name for name in sys.modules if name.startswith("throwdown.formats.entries.isolation.")]
    for name in (*POSIX_MODULES, *isolation):
        monkeypatch.setitem(sys.modules, name, None)
    run = train(tiny("steps=64", "ppo.matches=4", ONLY_PLAYERS), tmp_path / "run")
    assert (run / "agent.safetensors").exists()
