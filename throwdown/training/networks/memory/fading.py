"""Sums that fade from round to round, worked out a chunk of rounds at a time as matrix products.

Tensors are (match, round, ...). A `rate` is how much of its logarithm a sum loses each round.
"""

import torch
from torch import Tensor

CHUNK = 40
# Smaller factors would soon make subnormal numbers, which are slow.
_FAINTEST = -25.0


def fading_sums(terms: Tensor, rates: Tensor, before: Tensor) -> Tensor:
    """The running sums of (match, round, term) at each rate, from `before`, as (match, round, rate, term)."""
    matches, rounds, width = terms.shape
    if rounds == 1:
        return torch.addcmul(terms, before, (-rates).exp()[:, None])[:, None]
    length = min(rounds, CHUNK)
    chunks, within = terms.unflatten(1, (-1, length)), _fading_matrix(rates, length + 1)
    totals = within[:, -1, 1:] @ chunks
    carried = _fading_matrix(rates * length, rounds // length) @ torch.cat(
        [before[:, None], totals[:, :-1]], 1
    ).transpose(1, 2)
    # One product adds up a chunk's own terms and what it inherits at each rate.
    weights = torch.cat([within[:, 1:, 1:].transpose(0, 1), torch.diag_embed(within[:, 1:, 0].T)], 2)
    inputs = torch.cat([chunks, carried.transpose(1, 2)], 2).flatten(0, 1)
    return torch.bmm(weights.flatten(0, 1).expand(len(inputs), -1, -1), inputs).view(matches, rounds, -1, width)


def linear_attention(
    queries: Tensor, keys: Tensor, values: Tensor, rates: Tensor, table: Tensor
) -> tuple[Tensor, Tensor]:
    """Each round, add key times value to each head's fading table, and read it with the query.

    Queries and keys are (match, round, head, slot), values (match, round, value), and the table
    (match, head, value, slot). Gives the readings as (match, round, value, head), and the table afterwards.
    """
    rounds = queries.shape[1]
    if rounds == 1:
        table = torch.addcmul(table * (-rates).exp()[:, None, None], keys[:, 0, :, None], values[..., None])
        return (table * queries[:, 0, :, None]).sum(-1).transpose(1, 2)[:, None], table
    length = min(rounds, CHUNK)
    queries, keys = (each.transpose(1, 2).unflatten(2, (-1, length)).contiguous() for each in (queries, keys))
    values, within = values.unflatten(1, (-1, length))[:, None], _fading_matrix(rates, length + 1)[:, None]
    totals = (values * within[..., -1, 1:, None]).mT @ keys
    tables = _fading_matrix(rates * length, rounds // length + 1) @ torch.cat([table[:, :, None], totals], 2).flatten(3)
    tables = tables.unflatten(3, table.shape[2:])
    readings = (queries @ keys.mT * within[..., 1:, 1:]) @ values + queries @ tables[:, :, :-1].mT * within[..., 1:, :1]
    return readings.flatten(2, 3).permute(0, 2, 3, 1), tables[:, :, -1]


def _fading_matrix(rates: Tensor, size: int) -> Tensor:
    """(rate, now, then): how much is left now of what was added then."""
    steps = torch.arange(size, device=rates.device)
    ages = steps[:, None] - steps
    exponents = -rates[:, None, None] * ages.clamp(min=0)
    return exponents.clamp(min=_FAINTEST).exp() * ((ages >= 0) & (exponents > _FAINTEST))
