"""Where results are written: new arrays, or the caller's `out`."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._arguments import FLOAT32, FLOAT64, Shape, shared
from ._results import Fields

Result = TypeVar("Result", bound=Fields)


def writable(name: str, out: NDArray[Any], shape: Shape, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Checks an array of the caller's that is to be written."""
    out = shared(name, out)
    if not isinstance(out, np.ndarray) or out.dtype != dtype:
        found = f"an array of {out.dtype}" if isinstance(out, np.ndarray) else type(out).__name__
        raise TypeError(f"{name} must be an array of {dtype}, not {found}")
    if out.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {out.shape}")
    if not out.flags.writeable:
        raise ValueError(f"{name} must be writeable, but it is read-only")
    return out


def target(
    name: str, out: NDArray[Any] | None, shape: Shape, dtype: np.dtype[Any], inputs: Iterable[object]
) -> NDArray[Any]:
    """The array for the compiled module to fill, which `deliver` then takes.

    It is `out` itself, unless that has gaps or may overlap an input. A temporary array then stands in, as it
    does in NumPy's own functions.
    """
    if out is None:
        return np.empty(shape, dtype)
    out = writable(name, out, shape, dtype)
    overlaps = any(isinstance(given, np.ndarray) and np.may_share_memory(out, given) for given in inputs)
    return out if out.flags.carray and not overlaps else np.empty(shape, dtype)


def deliver(filled: NDArray[Any], out: NDArray[Any] | None) -> NDArray[Any]:
    if out is None:
        return filled
    place = shared("out", out)
    if filled is not place and not np.may_share_memory(filled, place):
        place[...] = filled
    return out


def fill_fields(
    kind: type[Result],
    out: Result | None,
    shape: Shape,
    inputs: Iterable[object],
    query: Callable[[dict[str, NDArray[Any]]], None],
    precisions: tuple[np.dtype[Any], np.dtype[Any]] = (FLOAT32, FLOAT32),
) -> Result:
    """Has `query` fill the fields that `out` holds, or else all the fields of a new result.

    `precisions` are the types of the ground's positions, and of those that the caller passed in.
    """
    if out is None:
        out = kind._empty(shape, kind._LAYOUT, precisions[0])
        query(vars(out))
        return out
    if not isinstance(out, kind):
        raise TypeError(f"out must be a groundline.{kind.__name__}, not {type(out).__name__}")
    given = vars(out)
    targets = {
        name: target(
            f"out.{name}",
            given[name],
            shape + parts,
            _position_dtype(shared(f"out.{name}", given[name]), precisions) if dtype is None else dtype,
            inputs,
        )
        for name, (dtype, parts) in kind._LAYOUT.items()
        if given.get(name) is not None
    }
    query(targets)
    for name, filled in targets.items():
        deliver(filled, given[name])
    return out


def _position_dtype(out: object, precisions: tuple[np.dtype[Any], np.dtype[Any]]) -> np.dtype[Any]:
    """Either precision will do, unless float32 would round map coordinates that came in whole."""
    is_double = isinstance(out, np.ndarray) and out.dtype == FLOAT64
    return FLOAT64 if is_double or precisions == (FLOAT64, FLOAT64) else FLOAT32
