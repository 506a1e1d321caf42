"""Compiling a kernel that another kernel calls.

numba would give it wrappers for Python, optimise it and make machine code of it, and then do the last two again inside
each caller, at every level. Here it is only translated, and the outermost kernel is optimised once.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numba
from numba.core import codegen, compiler, registry


class _Translator(compiler.Compiler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), "callee")


class _LinkOnlyLibrary(codegen.JITCodeLibrary):
    """LLVM code that is linked into its callers, and never run by itself."""

    @property
    def codegen(self) -> Any:
        """Without machine code, there is nowhere to put a function's environment."""
        return SimpleNamespace(set_env=lambda *_: None, magic_tuple=self._codegen.magic_tuple)

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


CALLEE_OPTIONS = {
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "no_rewrites": True,
    "pipeline_class": _Translator,
}


class Callee(registry.CPUDispatcher):
    """A function that only kernels can call."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        options = options | CALLEE_OPTIONS
        super().__init__(function, pipeline_class=options.pop("pipeline_class"), targetoptions=options)

    def get_call_template(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """numba would compile it again for each constant that it is called with."""
        return super().get_call_template(tuple(map(numba.types.unliteral, arguments)), keywords)
