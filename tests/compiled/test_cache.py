import os
import shutil
import subprocess
import sys
import tempfile

import pytest

from throwdown.compiled import jit
from throwdown.compiled.cache import PACKAGE, cache_root

USER = """
from throwdown.compiled.jit import kernel
from throwdown.support.constant import VALUE

@kernel
def value():
    return VALUE
"""


def test_a_change_in_another_file_recompiles_a_kernel_and_says_so(tmp_path):
    package = shutil.copytree(PACKAGE, tmp_path / "throwdown", ignore=shutil.ignore_patterns("__pycache__", "shipped"))
    (package / "user.py").write_text(USER)
    code = "import logging; logging.basicConfig(level='INFO'); from throwdown.user import value; print(value())"
    environment = os.environ | {"THROWDOWN_CACHE": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}

    def run_with(value):
        (package / "support" / "constant.py").write_text(f"VALUE = {value}\n")
        done = subprocess.run(
            [sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        return done.stdout.strip(), "Compiling" in done.stderr

    assert [run_with(1), run_with(1), run_with(2)] == [("1", True), ("1", False), ("2", True)]


def test_without_a_writable_cache_folder_one_private_temporary_one_is_kept(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("THROWDOWN_CACHE", str(tmp_path / "file" / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    lasting = cache_root.__wrapped__()
    assert lasting == cache_root.__wrapped__() == tmp_path / f"throwdown-cache-{os.getuid()}"
    lasting.chmod(0o777)
    assert cache_root.__wrapped__() != lasting


def flip_a_byte(data):
    return data[: len(data) // 2] + bytes([data[len(data) // 2] ^ 255]) + data[len(data) // 2 + 1 :]


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("*.nbc", lambda data: data[:100]),
        ("*.nbc", flip_a_byte),
        ("*.nbi", lambda data: b""),
        ("*.nbi", lambda data: data[:-20]),
        ("*.nb?", None),
    ],
    ids=["truncated code", "altered code", "empty index", "truncated index", "unwritable"],
)
def test_a_damaged_cache_costs_one_compilation(tmp_path, monkeypatch, pattern, damage):
    monkeypatch.setattr(jit, "cache_root", lambda: tmp_path)

    def double(number):
        return 2 * number

    def compiles():
        compiled = jit.kernel(double)
        assert compiled(21) == 42
        return not compiled.stats.cache_hits

    assert [compiles(), compiles()] == [True, False]
    for file in list(tmp_path.rglob(pattern)):
        if damage:
            file.write_bytes(damage(file.read_bytes()))
        else:
            file.unlink()
            file.mkdir()
    assert [compiles(), compiles()] == [True, not damage]
