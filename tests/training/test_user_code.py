"""The user's files: what is read with them, what runs, and what a run keeps."""

import functools
import pickle
import shutil
import sys
from pathlib import Path

import pytest

from throwdown import InputError
from throwdown.agents.run_folder import checkpoint_folder
from throwdown.training.run.plan import plan_run
from throwdown.training.user_code.reference import UserCode
from throwdown.training.user_code.stored import warn_unless_resumable

FILES = {
    "mine.py": "import throwdown\nfrom kit.sums import total\ndef f():\n    import late\n    return total + late.N",
    "kit/sums.py": "from . import one\nfrom .deep import two\ntotal = one.N + two\n",
    "kit/one.py": "N = 1\n",
    "kit/deep/__init__.py": "two = 2\n",
    "late.py": "N = 10\n",
}


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in (FILES | {"unused.py": "", "throwdown/__init__.py": ""}).items():
        Path("study", name).parent.mkdir(parents=True, exist_ok=True)
        Path("study", name).write_text(text)


def test_code_that_was_read_runs_without_its_files_and_apart_from_other_text_of_the_same_name():
    first = UserCode("study/mine.py:f").read()
    Path("study/kit/one.py").write_text("N = 101\n")
    second = UserCode("study/mine.py:f").read()
    shutil.rmtree("study")
    assert first.sources == FILES
    assert [pickle.loads(pickle.dumps(code)).load("loss")() for code in (first, second)] == [13, 113]


def test_a_run_keeps_the_text_that_trained_each_checkpoint_and_outlives_the_files(caplog):
    plan_run("quick", "run", ["network.factory=study/mine.py:f"], 1, resume=False).write()
    (checkpoint := checkpoint_folder(Path("run"), 16)).mkdir(parents=True)
    (checkpoint / "agent.safetensors").touch()
    with caplog.at_level("INFO", "throwdown"):
        for number in (10, 20, 30):
            Path("study/late.py").write_text(f"N = {number}\n")
            plan_run("run", None, [], None, resume=True).write()
    assert caplog.text.count("late.py has changed") == 2
    shutil.rmtree("study")
    assert plan_run("run", None, [], None, resume=True).config.network.factory.load("network")() == 33
    assert UserCode("run/source/until-step-0000000016/mine.py:f").load("network")() == 13


def test_a_module_of_the_users_own_is_kept_too_and_an_installed_one_is_not(monkeypatch):
    Path("study/kit/net.py").write_text("from .sums import total\ndef f(): return total")
    with monkeypatch.context() as patch:
        patch.syspath_prepend("study")
        plan_run("quick", "run", {"network.factory": "kit.net:f"}, 1, resume=False).write()
    shutil.rmtree("study")
    assert plan_run("run", None, [], None, resume=True).config.network.factory.load("network")() == 3
    assert UserCode("yaml:safe_load").read().sources == UserCode("json:loads").read().sources == {}


def test_a_notebooks_class_is_warned_of_and_resumes_there_or_from_a_file(monkeypatch, caplog):
    notebook_class = type("f", (), {"__module__": "__main__"})
    for factory, warned in (Path, False), (functools.partial(Path, "a"), True), (notebook_class, True):
        caplog.clear()
        plan = plan_run("quick", "run", {"network.factory": factory}, 1, resume=False)
        warn_unless_resumable([plan.config])
        assert ("cannot be resumed elsewhere" in caplog.text) == warned
    plan.write()
    with pytest.raises(InputError, match=r"defined in a notebook.*file\.py:f"):
        plan_run("run", None, [], None, resume=True)
    moved = plan_run("run", None, ["network.factory=study/mine.py:f"], None, resume=True)
    assert moved.config.network.factory.load("network")() == 13
    monkeypatch.setattr(sys.modules["__main__"], "f", notebook_class, raising=False)
    assert plan_run("run", None, [], None, resume=True).config.network.factory.target is notebook_class


def test_a_loss_and_a_network_from_two_files_both_import_their_siblings_late():
    Path("other.py").write_text("def g():\n    import far\n    return far.N")
    Path("far.py").write_text("N = 7")
    config = plan_run("quick", "run", ["network.factory=study/mine.py:f", "ppo.loss=other.py:g"], 1, False).config
    loss, network = config.ppo.loss.load("loss"), config.network.factory.load("network")
    assert (loss(), network()) == (7, 13)
