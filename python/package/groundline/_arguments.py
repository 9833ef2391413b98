"""Checks what callers pass, and gives it the types and shapes that the compiled module takes."""

import operator
from collections.abc import Iterable
from typing import Any, Literal, SupportsIndex, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Up: TypeAlias = Literal["y", "z"]
Shape: TypeAlias = tuple[int, ...]
Floats: TypeAlias = NDArray[np.float32]
Positions: TypeAlias = NDArray[np.float32 | np.float64]
Amount: TypeAlias = tuple[float, Floats | None]
Given = TypeVar("Given")

FLOAT32, FLOAT64 = np.dtype(np.float32), np.dtype(np.float64)

_DLPACK_CPU = 1


def shared(name: str, value: Given) -> Given | NDArray[Any]:
    """Another library's array as NumPy's, in the same memory, by DLPack. All else is left as it is."""
    if isinstance(value, np.ndarray) or not hasattr(value, "__dlpack__"):
        return value
    tensor: Any = value
    if tensor.__dlpack_device__()[0] != _DLPACK_CPU:
        raise TypeError(f"{name} must be in the CPU's memory, but is on another device: copy it first")
    try:
        return np.from_dlpack(tensor)
    except (BufferError, RuntimeError) as error:
        raise TypeError(f"{name} cannot be shared by DLPack: {error}") from error


def array_of(name: str, value: ArrayLike, kinds: str = "fiu", what: str = "real numbers") -> NDArray[Any]:
    """An array whose dtype is of one of NumPy's `kinds`. Nothing is copied."""
    try:
        array = np.asarray(shared(name, value))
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
    # The usual case is told in one step, as a small batch costs little more than these calls do.
    if (
        type(value) is np.ndarray
        and value.dtype is FLOAT32
        and value.shape[-1:] == (width,)
        and value.flags.aligned
    ):
        return value
    value = shared(name, value)
    return vectors(name, value, width, precision(value))


def table(name: str, array: NDArray[Any], width: int) -> NDArray[Any]:
    """Checks for the shape (n, width), which an empty list also has."""
    if array.shape != (0,) and array.shape[1:] != (width,):
        raise ValueError(f"{name} must have shape (n, {width}), not {array.shape}")
    return array.reshape(-1, width)


def spread(name: str, array: NDArray[Any], shape: Shape, one: str = "a number") -> NDArray[Any]:
    """Broadcasts values over a batch."""
    try:
        return array if array.shape == shape else np.broadcast_to(array, shape)
    except ValueError:
        raise ValueError(f"{name} must be {one} or have shape {shape}, not {array.shape}") from None


def vector_per_unit(
    name: str, value: ArrayLike, shape: Shape, width: int, dtype: np.dtype[Any] = FLOAT32
) -> NDArray[Any]:
    """One vector for each unit of a batch, as rows."""
    return spread(name, vectors(name, value, width, dtype), (*shape, width), "one vector").reshape(-1, width)


def per_unit(name: str, value: ArrayLike, shape: Shape) -> Floats:
    """One value for each unit of a batch, as a column."""
    return spread(name, floats(name, value), shape).reshape(-1, 1)


def optional_per_unit(name: str, value: ArrayLike | None, shape: Shape) -> Floats | None:
    return None if value is None else per_unit(name, value, shape)


def amount(name: str, value: ArrayLike, shape: Shape, stand_in: float = 0.0) -> Amount:
    """A setting for all units, which is an error if bad; or one for each, which spoils only its unit."""
    array = floats(name, value)
    return (float(array), None) if array.ndim == 0 else (stand_in, per_unit(name, array, shape))


def paired(**arguments: NDArray[Any]) -> tuple[Shape, NDArray[Any], NDArray[Any]]:
    """Two arrays of vectors, broadcast together: the batch's shape, and the rows of each."""
    first, second = arguments.values()
    shape = first.shape[:-1]
    if shape != second.shape[:-1]:
        try:
            shape = np.broadcast_shapes(shape, second.shape[:-1])
        except ValueError:
            names, shapes = " and ".join(arguments), f"{first.shape} and {second.shape}"
            raise ValueError(f"{names} must have shapes that broadcast together, not {shapes}") from None
        first, second = (np.broadcast_to(each, (*shape, each.shape[-1])) for each in (first, second))
    return shape, first.reshape(-1, first.shape[-1]), second.reshape(-1, second.shape[-1])


def numbers(name: str, value: ArrayLike, count: int, *, or_one: bool = False) -> tuple[float, ...]:
    """A setting of `count` finite numbers, or with `or_one`, of one that stands for all."""
    array = array_of(name, value).astype(np.float64)
    if or_one and array.ndim == 0:
        array = array.repeat(count)
    if array.shape != (count,) or not np.isfinite(array).all():
        raise ValueError(f"{name} must be {'one or ' if or_one else ''}{count} finite numbers, not {value!r}")
    return tuple(array.tolist())


def corners(low: ArrayLike, high: ArrayLike) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """The least and the greatest corner of a rectangle in plan."""
    least, greatest = numbers("low", low, 2), numbers("high", high, 2)
    if np.greater(least, greatest).any():
        raise ValueError(f"low must not exceed high, but they are {least} and {greatest}")
    return least, greatest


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


def integers(name: str, value: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    """A contiguous copy as an integer type. A plain cast would wrap what does not fit."""
    array, limits = array_of(name, value, "iu", "integers"), np.iinfo(np.dtype(dtype).name)
    for extreme in (array.min(), array.max()) if array.size else ():
        integer(name, extreme, limits.min, limits.max)
    return array.astype(dtype, order="C")


def texts(name: str, value: str | Iterable[str]) -> list[str]:
    """One string or several, as a list."""
    listed = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not all(isinstance(text, str) for text in listed):
        raise TypeError(f"{name} must be a string or several, not {value!r}")
    return listed
