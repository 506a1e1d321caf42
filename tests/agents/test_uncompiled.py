import json
import os
import subprocess
import sys

import numpy as np

from tests.agents.test_agent_file import FIXTURES, mixes_against_a_script


def test_the_kernels_give_the_same_mixes_uncompiled_without_warnings_or_torch():
    """The exports' tests do the same for Dynamite, whose equilibrium is too slow to solve uncompiled."""
    path = FIXTURES / "v1-classic.safetensors"
    code = (
        "import json, sys; from tests.agents.test_agent_file import mixes_against_a_script as mixes;"
        "print(json.dumps(mixes(sys.argv[1]))); assert 'torch' not in sys.modules"
    )
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", code, path]
    output = subprocess.check_output(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, cwd=FIXTURES.parents[2])
    np.testing.assert_allclose(json.loads(output), mixes_against_a_script(path), atol=1e-4)
