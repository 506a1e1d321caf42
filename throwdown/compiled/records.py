"""Records: named, fixed-size state that kernels share with Python.

    class Tally(Record):
        rounds: int
        counts: Annotated[Ints, 3]

`Tally.new()` is a NumPy record, which compiled code takes as one pointer and a checkpoint stores as bytes.
`Tally()` is its twin with ordinary attributes, which is much faster where kernels run uncompiled.
"""

from typing import Annotated, Any, ClassVar, Self, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Bytes = NDArray[np.int8]
Shorts = NDArray[np.int16]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]

_ELEMENTS: dict[Any, type] = {
    Floats: np.float32,
    Doubles: np.float64,
    Bytes: np.int8,
    Shorts: np.int16,
    Ints: np.int32,
    Longs: np.int64,
}


class Record:
    """Fields are `int`, `float`, `bool`, `np.uint64`, a Record, or `Annotated[array type, *shape]`.

    The array type is one of this module's, or `list[SomeRecord]`. Everything starts at zero.
    """

    dtype: ClassVar[np.dtype]
    _struct: ClassVar[np.dtype]
    _hints: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        cls._hints = {name: hint for name, hint in hints.items() if get_origin(hint) is not ClassVar}
        if hidden := [name for name in cls._hints if hasattr(np.record, name)]:
            raise TypeError(f"NumPy records have attributes that would hide the fields {hidden}")
        fields = [(name, _layout(hint)) for name, hint in cls._hints.items()]
        # Wrapping a struct as np.record loses its alignment, so records nest as bare structs.
        cls._struct = np.dtype(fields or [("unused", np.dtype(np.int64))], align=True)
        cls.dtype = np.dtype((np.record, cls._struct))

    def __init__(self, **values: Any) -> None:
        for name, hint in self._hints.items():
            setattr(self, name, values[name] if name in values else _zero(hint))

    @classmethod
    def new(cls, **values: Any) -> Self:
        """A table that is smaller than its field fills the first rows and columns."""
        record = np.zeros(1, cls.dtype)[0]
        for name, value in values.items():
            if cls.dtype[name].ndim and np.ndim(value):
                record[name][tuple(map(slice, np.shape(value)))] = value
            else:
                record[name] = value
        return record

    @classmethod
    def twin_of(cls, record: Any) -> Self:
        """The plain twin of a NumPy record. They share their arrays."""
        return cls(**{name: _plain(hint, record[name]) for name, hint in cls._hints.items()})


def _plain(hint: Any, value: Any) -> Any:
    if get_origin(hint) is not Annotated:
        return hint.twin_of(value) if issubclass(hint, Record) else hint(value)
    array = get_args(hint)[0]
    return list(map(get_args(array)[0].twin_of, value)) if get_origin(array) is list else value


def _layout(hint: Any) -> np.dtype:
    if get_origin(hint) is Annotated:
        array, *shape = get_args(hint)
        element = get_args(array)[0]._struct if get_origin(array) is list else _ELEMENTS[array]
        return np.dtype((element, tuple(shape)))
    return hint._struct if issubclass(hint, Record) else np.dtype(hint)


def _zero(hint: Any) -> Any:
    if get_origin(hint) is not Annotated:
        return hint()
    array, *shape = get_args(hint)
    if get_origin(array) is list:
        return [get_args(array)[0]() for _ in range(shape[0])]
    return np.zeros(shape, _ELEMENTS[array])


class Nothing(Record):
    """For a bot that has no settings, or no memory."""
