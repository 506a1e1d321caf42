import shlex
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from throwdown.support.extras import install_command

EXTRAS = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]["optional-dependencies"]


@pytest.mark.parametrize("extra", EXTRAS)
def test_the_command_installs_the_extras_own_packages_into_this_python(extra):
    def named(requirements):
        return {(each.name.lower().replace("_", "-"), each.specifier) for each in map(Requirement, requirements)}

    words = shlex.split(install_command(extra))
    assert sys.executable in words
    assert named(words[max(words.index("install"), words.index(sys.executable)) + 1 :]) == named(EXTRAS[extra])
