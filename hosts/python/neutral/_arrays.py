"""Checks a host's arrays before the library is given their memory."""

from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neutral.errors import InputError

# DLPack's numbers for kinds of memory, and for CUDA's default stream.
HOST_MEMORY = (1, 3)
CUDA_MEMORY = (2, 13)
DEFAULT_STREAM = 1


class GpuArray(Protocol):
    """An array of CuPy, or of another library that has DLPack."""

    def __dlpack_device__(self) -> tuple[Any, Any]: ...


CellValues: TypeAlias = ArrayLike | GpuArray
"""A value for each cell, in the shape (z, y, x) or (y, x), or one number for all."""
CellOutput: TypeAlias = NDArray[np.float64] | GpuArray


def on_gpu(array: Any) -> bool:
    return hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] not in HOST_MEMORY


def repeats(array: Any) -> bool:
    """Whether cells share memory, as they do after broadcasting."""
    return any(
        stride == 0 and size > 1 for stride, size in zip(getattr(array, "strides", ()), array.shape, strict=False)
    )


@dataclass(frozen=True)
class Arrays:
    """What one solver asks of an array. `place` starts each message."""

    shape: tuple[int, ...]
    device: str
    stream: int

    def readable(self, place: str, array: CellValues, dtype: type[np.float64 | np.int32] = np.float64) -> object:
        """Only an array of another type is copied."""
        if on_gpu(array):
            return self._exported(place, array, np.dtype(dtype).name)
        given = np.asarray(array)
        if not np.can_cast(given.dtype, dtype, "same_kind"):
            raise TypeError(f"{place}: the array holds {given.dtype}, which cannot become {np.dtype(dtype)}.")
        values = np.require(given, dtype, "A")
        if dtype is np.int32 and values is not given and (lost := given[values != given]).size:
            raise InputError(f"{place}: the array holds {lost[0]}, which is no material's index.")
        if values.ndim == 0:
            return np.broadcast_to(values, self.shape)
        self._require_shape(place, values.shape)
        return values

    def writable(self, place: str, array: CellOutput) -> object:
        """Nothing is converted, since the results would go into the copy."""
        if on_gpu(array):
            exported = self._exported(place, array, "float64")
            if repeats(array):
                raise InputError(f"{place}: the array is broadcast, so it cannot be added to.")
            return exported
        if not isinstance(array, np.ndarray) or array.dtype != np.float64:
            found = f"holds {array.dtype}" if isinstance(array, np.ndarray) else f"is a {type(array).__name__}"
            raise TypeError(f"{place}: the array {found}, but must be a NumPy or CuPy array of float64.")
        self._require_shape(place, array.shape)
        if repeats(array) or not array.flags.writeable or not array.flags.aligned:
            raise InputError(f"{place}: the array is read-only, broadcast or unaligned, so it cannot be added to.")
        return array

    def _require_shape(self, place: str, shape: tuple[int, ...]) -> None:
        if shape == self.shape:
            return
        order = "(z, y, x)" if len(self.shape) == 3 else "(y, x)"
        advice = "Pass its transpose, array.T." if shape == self.shape[::-1] else "Slice any ghost cells off."
        raise InputError(f"{place}: the array's shape is {shape}, but the cells' is {self.shape}, as {order}. {advice}")

    def _exported(self, place: str, array: Any, dtype: str) -> object:
        kind, number = array.__dlpack_device__()
        where = f"cuda:{number}" if kind in CUDA_MEMORY else "a device that is not CUDA's"
        if where != ("cuda:0" if self.device == "cuda" else self.device):
            raise InputError(f"{place}: the array is on {where}, but the solver runs on {self.device}.")
        if str(array.dtype).rpartition(".")[2] != dtype:
            raise TypeError(f"{place}: the array holds {array.dtype}, but one on a GPU must hold {dtype}.")
        self._require_shape(place, tuple(array.shape))
        # The array's library makes this stream wait for the work that is queued on its own current one.
        return array.__dlpack__(stream=self.stream or DEFAULT_STREAM)
