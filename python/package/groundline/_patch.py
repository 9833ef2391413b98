"""Rectangles of a grid, as they are read and written."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Floats, Shape, Up, array_of, floats, integer, integers

_DTYPES: dict[str, type[np.generic]] = {"heights": np.float32, "cut": np.bool_, "materials": np.uint8}


@dataclass(frozen=True, eq=False)
class Patch:
    """A copy of part of a grid. `set_heights`, `set_cut` and `set_materials` restore it bit for bit."""

    row: int
    column: int
    """Of its first sample, and its first cell."""
    heights: Floats
    """(rows, columns). NaN is a hole."""
    cut: NDArray[np.bool_]
    """(rows - 1, columns - 1): the cells between those samples."""
    materials: NDArray[np.uint8]
    """The same cells' materials."""


def in_library_order(array: NDArray[Any], up: Up) -> NDArray[Any]:
    """A view with the library's rows and columns, or back. With z up, its rows are the caller's columns."""
    return array.T if up == "z" else array


def library_order(up: Up) -> Literal["C", "F"]:
    """The layout of the caller's rows and columns that the compiled module fills where it lies."""
    return "F" if up == "z" else "C"


def read(
    handle: _native.Handle, up: Up, rows: tuple[int, int], columns: tuple[int, int], *names: str
) -> list[NDArray[Any]]:
    """Some fields of a `Patch`, from the start and the end of its samples."""
    samples = rows[1] - rows[0], columns[1] - columns[0]
    cells = samples[0] - 1, samples[1] - 1
    arrays = {
        name: np.empty(samples if name == "heights" else cells, _DTYPES[name], library_order(up))
        for name in names
    }
    _native.read_patch(
        handle, rows, columns, {name: in_library_order(each, up) for name, each in arrays.items()}
    )
    return list(arrays.values())


def read_whole(handle: _native.Handle, up: Up, rows: tuple[int, int], columns: tuple[int, int]) -> Patch:
    return Patch(rows[0], columns[0], *read(handle, up, rows, columns, *_DTYPES))


def cell_values(name: str, value: ArrayLike) -> NDArray[Any]:
    """A contiguous copy of `materials`, or of any flags."""
    array = array_of(name, value, "biu", "bools or integers")
    array = array.view(np.uint8) if array.dtype.kind == "b" else array
    return integers(name, array, np.uint8) if name == "materials" else array.astype(np.bool_, order="C")


def fitted(
    name: str, row: int, column: int, value: ArrayLike, samples: Shape, up: Up
) -> tuple[int, int, NDArray[Any]]:
    """Checks that one field of a patch fits a grid, and lays it out for the compiled module."""
    patch = floats(name, value) if name == "heights" else cell_values(name, value)
    rows, columns = shape = samples if name == "heights" else (samples[0] - 1, samples[1] - 1)
    if patch.ndim != 2:
        raise ValueError(f"{name} must have shape (rows, columns), not {patch.shape}")
    row, column = integer("row", row, 0, rows - 1), integer("column", column, 0, columns - 1)
    if row + patch.shape[0] > rows or column + patch.shape[1] > columns:
        where, whole = f"at row {row}, column {column}", "a grid" if name == "heights" else "cells"
        raise ValueError(f"{name} of shape {patch.shape} {where} must fit {whole} of shape {shape}")
    return row, column, np.ascontiguousarray(in_library_order(patch, up))
