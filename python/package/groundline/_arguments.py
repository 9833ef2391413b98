"""Checks what callers pass, and gives it the types and shapes that the compiled module takes."""

import operator
from collections.abc import Iterable
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Up: TypeAlias = Literal["y", "z"]
Shape: TypeAlias = tuple[int, ...]
Floats: TypeAlias = NDArray[np.float32]
Positions: TypeAlias = NDArray[np.float32 | np.float64]

FLOAT32, FLOAT64 = np.dtype(np.float32), np.dtype(np.float64)


def array_of(name: str, value: ArrayLike, kinds: str = "fiu", what: str = "real numbers") -> NDArray[Any]:
    """An array whose dtype is of one of NumPy's `kinds`. Nothing is copied."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must be a rectangular array of {what}") from error
    # An empty list comes as float64.
    if array.dtype.kind not in kinds and not (array.size == 0 and array.dtype.kind == "f"):
        found = type(value).__name__ if array.ndim == 0 else f"an array of {array.dtype}"
        raise TypeError(f"{name} must hold {what}, not {found}")
    return array


def floats(name: str, value: ArrayLike, dtype: np.dtype[Any] = FLOAT32) -> NDArray[Any]:
    """An aligned array with any strides, copied only to change its type. Masked values become NaN."""
    if type(value) is np.ndarray and value.dtype is dtype and value.flags.aligned:
        return value
    array = array_of(name, value).astype(dtype, copy=False)
    # Subclasses come first, so that a plain array or list never makes NumPy import `numpy.ma`.
    if isinstance(value, np.ndarray) and type(value) is not np.ndarray and np.ma.is_masked(value):
        array = np.where(np.ma.getmaskarray(value), dtype.type(np.nan), array)
    return array if array.flags.aligned else array.copy()


def vectors(name: str, value: ArrayLike, width: int, dtype: np.dtype[Any] = FLOAT32) -> NDArray[Any]:
    """`floats` of shape (..., width)."""
    array = floats(name, value, dtype)
    if array.ndim and array.shape[-1] == width:
        return array
    if array.shape == (0,):
        return array.reshape(0, width)
    raise ValueError(f"{name} must have shape (..., {width}), not {array.shape}")


def precision(value: ArrayLike) -> np.dtype[Any]:
    """The type to take positions in: float32 if they are so already, and else float64."""
    return FLOAT32 if isinstance(value, np.ndarray) and value.dtype.type is np.float32 else FLOAT64


def places(name: str, value: ArrayLike, width: int) -> Positions:
    """`vectors` that are positions, and so are not rounded."""
    return vectors(name, value, width, precision(value))


def table(name: str, array: NDArray[Any], width: int) -> NDArray[Any]:
    """Checks for the shape (n, width), which an empty list also has."""
    if array.shape != (0,) and array.shape[1:] != (width,):
        raise ValueError(f"{name} must have shape (n, {width}), not {array.shape}")
    return array.reshape(-1, width)


def per_unit(name: str, value: ArrayLike, shape: Shape) -> Floats:
    """One value for each unit of a batch, as a column."""
    array = floats(name, value)
    if array.shape != shape:
        try:
            array = np.broadcast_to(array, shape)
        except ValueError:
            raise ValueError(f"{name} must be a number or have shape {shape}, not {array.shape}") from None
    return array.reshape(-1, 1)


def pairs_in_space(**arguments: NDArray[Any]) -> tuple[Shape, NDArray[Any], NDArray[Any]]:
    """Two arrays of vectors, broadcast together: the batch's shape, and the rows of each."""
    first, second = arguments.values()
    if first.shape != second.shape:
        try:
            first, second = np.broadcast_arrays(first, second)
        except ValueError:
            names, shapes = " and ".join(arguments), f"{first.shape} and {second.shape}"
            raise ValueError(f"{names} must have shapes that broadcast together, not {shapes}") from None
    return first.shape[:-1], first.reshape(-1, 3), second.reshape(-1, 3)


def numbers(name: str, value: ArrayLike, count: int, *, or_one: bool = False) -> tuple[float, ...]:
    """A setting of `count` finite numbers, or with `or_one`, of one that stands for all."""
    array = array_of(name, value).astype(np.float64)
    if or_one and array.ndim == 0:
        array = array.repeat(count)
    if array.shape != (count,) or not np.isfinite(array).all():
        raise ValueError(f"{name} must be {'one or ' if or_one else ''}{count} finite numbers, not {value!r}")
    return tuple(array.tolist())


def check_numbers(**settings: object) -> None:
    """Names a setting that is not a number. The compiled module would name only its own argument."""
    for name, value in settings.items():
        if not isinstance(value, (float, int)):
            is_scalar = (
                isinstance(value, np.generic | np.ndarray) and value.ndim == 0 and value.dtype.kind in "fiu"
            )
            if not is_scalar:
                raise TypeError(f"{name} must be a real number, not {type(value).__name__}")


def check_optional_numbers(**settings: object) -> None:
    check_numbers(**{name: value for name, value in settings.items() if value is not None})


def integer(name: str, value: SupportsIndex, low: int, high: int) -> int:
    """A setting from `low` to `high`, both included."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not low <= number <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {number}")
    return number


def unsigned(name: str, value: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    """A contiguous copy as an unsigned type. A plain cast would wrap what does not fit."""
    array, most = array_of(name, value, "iu", "integers"), np.iinfo(np.dtype(dtype).name).max
    for extreme in (array.min(), array.max()) if array.size else ():
        integer(name, extreme, 0, most)
    return array.astype(dtype, order="C")


def texts(name: str, value: str | Iterable[str]) -> list[str]:
    """One string or several, as a list."""
    listed = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not all(isinstance(text, str) for text in listed):
        raise TypeError(f"{name} must be a string or several, not {value!r}")
    return listed
