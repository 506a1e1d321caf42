"""The function that `ppo.loss` names, with checks of what it gives."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import torch
from torch import Tensor, nn

from throwdown.support.errors import InputError
from throwdown.training.networks.factory import require_options
from throwdown.training.networks.interface import Output
from throwdown.training.ppo.batch import LossBatch
from throwdown.training.ppo.loss import Gradients, Terms, gradients_of
from throwdown.training.user_code.reference import UserCode, blaming


class UserLoss:
    def __init__(self, spec: str, options: dict[str, Any]) -> None:
        self.name = spec = UserCode.of(spec)
        self.function, self.options = self.name.load("loss"), options
        if isinstance(self.function, nn.Module) and any(each.requires_grad for each in self.function.parameters()):
            raise InputError(f"the loss {spec} has parameters, which would not be trained; put them in the network")
        require_options(spec, self.function, options, given=3)
        try:
            inspect.signature(self.function).bind("batch", "output", "terms", **options)
        except TypeError as error:
            raise InputError(f"the loss {spec} must take (batch, output, terms) and its options: {error}") from None

    def differentiate(
        self, batch: LossBatch, output: Output, terms: Terms, parameters: Sequence[Tensor]
    ) -> tuple[Gradients, Terms]:
        """The terms that the function makes of PPO's, and their sum's gradients."""
        if not _are_finite(terms.values()):
            # Training has diverged, which the trainer reports. The function is not to blame.
            return gradients_of(terms, parameters), terms
        when = f"at step {batch.step:,}"
        with blaming(self.name, when, "loss"):
            terms = self._checked(self.function(batch, output, terms, **self.options), when)
        with blaming(self.name, f"to give gradients {when}", "loss"):
            gradients = gradients_of(terms, parameters)
        if not _are_finite(gradients):
            raise InputError(
                f"the loss {self.name} gave gradients that are NaN or infinite {when}; "
                "look for a root, a logarithm or a division at zero"
            )
        return gradients, terms

    def _checked(self, given: Any, when: str) -> Terms:
        if not isinstance(given, Mapping):
            raise InputError(
                f"the loss {self.name} must return a dict of terms by name, not {type(given).__name__}; "
                'try `return terms | {"mine": ...}`'
            )
        terms = {}
        for key, term in given.items():
            term = torch.tensor(float(term)) if isinstance(term, Real) else term
            if not isinstance(term, Tensor) or term.numel() != 1:
                found = (
                    f"a tensor of {tuple(term.shape)}; take its mean" if isinstance(term, Tensor) else repr(term)[:60]
                )
                raise InputError(f'the loss {self.name} must give one number for "{key}", not {found}')
            if not term.isfinite():
                raise InputError(
                    f'the loss {self.name} gave {"NaN" if term.isnan() else "infinity"} for "{key}" {when}'
                )
            terms[key] = term.reshape(())
        if not any(term.requires_grad for term in terms.values()):
            raise InputError(f"the loss {self.name} gave no term that depends on the network {when}")
        return terms


def _are_finite(tensors: Iterable[Tensor]) -> bool:
    return all(tensor.isfinite().all() for tensor in tensors)
