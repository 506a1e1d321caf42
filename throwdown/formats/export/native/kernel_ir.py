"""Writes the agent's kernel as LLVM IR that suits any platform: python -m THIS_MODULE FILE.

It needs a process of its own, with an empty kernel cache: numba keeps no IR for a kernel that it loaded.
"""

import re
import sys
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba

import throwdown.engine.program  # noqa: F401 (it lets kernels call the referee)
from throwdown.agents.decision import AgentSettings
from throwdown.formats.export.adapters.agent_seat import AgentSeat
from throwdown.formats.export.native.entry_point import SYMBOL, act

_FOR_THIS_MACHINE = re.compile(r"^(?:target \w+|source_filename) = .*", re.MULTILINE)
_NUMBA_RUNTIME = re.compile(r"^declare (.*@(?:_?Py|NRT_|numba_)\w+\(.*\)).*", re.MULTILINE)
_TRAP = "declare void @llvm.trap()"


def kernel_ir() -> str:
    arguments = numba.from_dtype(AgentSettings.dtype), numba.from_dtype(AgentSeat.dtype), *[numba.int32] * 3
    dispatcher: Any = act
    dispatcher.compile(arguments)
    compiled = dispatcher.overloads[arguments]
    module = llvm.parse_assembly(compiled.library.get_llvm_str())
    module.get_function(compiled.fndesc.mangled_name).name = SYMBOL
    _remove_unreachable(module)
    ir = _FOR_THIS_MACHINE.sub("", str(module))
    # Only code that allocates or reports an error calls numba's runtime, and the agent does neither.
    ir = _NUMBA_RUNTIME.sub(r"define internal \1 {\n  call void @llvm.trap()\n  unreachable\n}", ir)
    return ir if _TRAP in ir else f"{ir}\n{_TRAP}\n"


def _remove_unreachable(module: Any) -> None:
    """Drop all that the entry point does not use, such as the wrappers through which Python calls kernels."""
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration:
            value.linkage = "external" if value.name == SYMBOL else "internal"
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    machine = llvm.Target.from_default_triple().create_target_machine()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(kernel_ir(), "utf-8")
