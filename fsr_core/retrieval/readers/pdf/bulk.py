"""pdfium's functions, called for thousands of characters or objects at once.

Most of a call's time goes into checking and converting its arguments. So the functions here declare none, and are given
pointers that are converted already. A pointer must never be passed as an integer, which would be cut to 32 bits.
"""

import ctypes
from collections import deque
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from pypdfium2 import raw

Objects = list[Any]
"""Pointers to the objects of a page."""

_BATCH = 2048
_WRITTEN = (ctypes.c_uint32 * 4 * _BATCH)()
"""Where pdfium writes its answers, a row a call. The lock on pdfium guards it too."""
_COLUMNS = [[ctypes.byref(_WRITTEN, row * 16 + column * 4) for row in range(_BATCH)] for column in range(4)]


def members(name: str, owner: Any, count: int) -> Objects:
    addresses = map(_function(name, ctypes.c_void_p), repeat(_pointer(owner)), range(count))
    return list(map(ctypes.c_void_p.from_param, addresses))


def numbers(name: str, objects: Objects) -> NDArray[np.int32]:
    """What a function returns for each object."""
    return np.fromiter(map(_function(name, ctypes.c_int), objects), np.int32, len(objects))


def outputs(name: str, objects: Objects, count: int, kind: DTypeLike) -> NDArray[Any]:
    """A row for each object, of the `count` four-byte values that a function writes through its other arguments."""
    return _written(_function(name, None), objects, _COLUMNS[:count], kind)[:, :count]


def character_boxes(text: Any, characters: Sequence[int]) -> NDArray[np.float32]:
    function = partial(_function("FPDFText_GetLooseCharBox", None), _pointer(text))
    return _written(function, characters, _COLUMNS[:1], np.float32)


def character_objects(text: Any, characters: Sequence[int]) -> list[int]:
    """The address of the object that draws each."""
    return list(map(partial(_function("FPDFText_GetTextObject", ctypes.c_void_p), _pointer(text)), characters))


def character_origins(text: Any, characters: Sequence[int]) -> NDArray[np.float64]:
    function = partial(_function("FPDFText_GetCharOrigin", None), _pointer(text))
    return _written(function, characters, _COLUMNS[::2], np.uint32).view(np.float64)


def font_names(text: Any) -> Callable[[int], bytes]:
    """A function from a character to the name of its font."""
    name = ctypes.create_string_buffer(128)
    function = partial(_function("FPDFText_GetFontInfo", ctypes.c_ulong), _pointer(text))
    size = ctypes.c_ulong.from_param(len(name))
    return lambda character: name.value if 0 < function(character, name, size, None) <= len(name) else b""


def _written(function: Any, each: Sequence[Any], places: Sequence[Sequence[Any]], kind: DTypeLike) -> NDArray[Any]:
    found, rows = np.empty((len(each), 4), kind), np.asarray(_WRITTEN).view(kind)
    for start in range(0, len(each), _BATCH):
        batch = each[start : start + _BATCH]
        rows[: len(batch)] = 0  # a call that fails writes nothing
        deque(map(function, batch, *places), 0)
        found[start : start + _BATCH] = rows[: len(batch)]
    return found


def _pointer(handle: Any) -> Any:
    return ctypes.c_void_p.from_param(ctypes.cast(handle, ctypes.c_void_p).value)


@cache
def _function(name: str, result: Any) -> Any:
    function = ctypes.cast(getattr(raw, name), ctypes.PYFUNCTYPE(result))
    function.argtypes = None  # type: ignore[assignment]
    return function
