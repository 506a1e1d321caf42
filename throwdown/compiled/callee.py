"""Compiling a kernel that another kernel calls.

numba would give it wrappers for Python, optimise it and make machine code of it, and then do the last two again inside
each caller, at every level. Here it is only translated, and the outermost kernel is optimised once.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numba
from numba.core import codegen, compiler, registry, typed_passes, untyped_passes
from numba.core.compiler_machinery import PassManager

# numba's other passes are for closures, generators, literals and the release of memory, none of which a kernel has.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.RewriteDynamicRaises,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class _Translator(compiler.Compiler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), "callee")
        self.state.type_annotation = None

    def define_pipelines(self) -> list[PassManager]:
        pipeline = PassManager("callee")
        for each in _PASSES:
            pipeline.add_pass(each)
        pipeline.finalize()
        return [pipeline]


class _LinkOnlyLibrary(codegen.JITCodeLibrary):
    """LLVM code that is linked into its callers, and never run by itself."""

    _shared_module: Any

    @property
    def codegen(self) -> Any:
        """Without machine code, there is nowhere to put a function's environment."""
        return SimpleNamespace(set_env=lambda *_: None, magic_tuple=self._codegen.magic_tuple)

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """Only an outermost kernel asks, so what this calls is linked once, and not again at every level."""
        if self._shared_module is None:
            module, linked, waiting = self._final_module.clone(), {self}, list(self._linking_libraries)
            while waiting:
                if (library := waiting.pop()) not in linked:
                    linked.add(library)
                    is_ours = isinstance(library, _LinkOnlyLibrary)
                    module.link_in(library._final_module if is_ours else library._get_module_for_linking(), True)
                    waiting += library._linking_libraries if is_ours else []
            for function in module.functions:
                if not function.is_declaration:
                    function.linkage = "linkonce_odr"
            self._shared_module = module
        return self._shared_module


WITHOUT_ALLOCATION = {"_nrt": False}
"""Spares a kernel from counting references to its arrays, which is slow to compile and makes threads contend."""
CALLEE_OPTIONS = {
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "no_rewrites": True,
    **WITHOUT_ALLOCATION,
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
