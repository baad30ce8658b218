"""pdfium's functions, called for thousands of characters or objects at once.

Given plain addresses, and writing straight into an array, a call takes a quarter of its usual time.
"""

import ctypes
from collections import deque
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from pypdfium2 import raw


def address_of(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def members(name: str, owner: int, count: int) -> list[int]:
    return list(map(_function(name, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int), repeat(owner), range(count)))


def numbers(name: str, objects: Sequence[int]) -> NDArray[np.int32]:
    """What a function returns for each object."""
    return np.fromiter(map(_function(name, ctypes.c_int, ctypes.c_void_p), objects), np.int32, len(objects))


def outputs(name: str, objects: Sequence[int], count: int, kind: DTypeLike) -> NDArray[Any]:
    """A row for each object, of the `count` four-byte values that a function writes through its other arguments."""
    found = np.zeros((len(objects), count), kind)
    function = _function(name, ctypes.c_int, *[ctypes.c_void_p] * (count + 1))
    deque(map(function, objects, *(_rows(found, 4 * n) for n in range(count))), 0)
    return found


def character_boxes(text: int, numbers: Sequence[int]) -> NDArray[np.float32]:
    found = np.zeros((len(numbers), 4), np.float32)
    function = _function("FPDFText_GetLooseCharBox", ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)
    deque(map(function, repeat(text), numbers, _rows(found, 0)), 0)
    return found


def _rows(array: NDArray[Any], offset: int) -> Iterable[int]:
    return range(array.ctypes.data + offset, array.ctypes.data + array.nbytes, array.shape[1] * 4)


@cache
def _function(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.cast(getattr(raw, name), ctypes.PYFUNCTYPE(result, *arguments))
