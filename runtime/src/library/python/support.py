"""The part of a library's module that is written in Python."""

import atexit
import codecs
import contextlib
import numbers
import operator
import os
import re
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, NoReturn

# `python.rs` has defined these.
start: Callable[..., bool] = globals()["start"]
finish: Callable[[], None] = globals()["finish"]
export: Callable[[object, bool], object] = globals()["export"]
copy_to_host: Callable[[object], Any] = globals()["copy_to_host"]

HOST = (1, 0)
CUDA, MANAGED = 2, 13
# Belfry's streams take turns with this one.
LEGACY_DEFAULT_STREAM = 1

try:
    from belfry import ChapelError, HaltError
except ImportError:
    ChapelError = type("ChapelError", (Exception,), {"__module__": "belfry"})  # type: ignore
    HaltError = type("HaltError", (ChapelError,), {"__module__": "belfry"})  # type: ignore


def complete(module: ModuleType) -> None:
    def chpl_setup(**configs: object) -> None:
        """Sets configs and initialises the modules, which the first call does otherwise."""
        words = [f"-s{name}={text_of(value)}" for name, value in configs.items()]
        if not start(*map(os.fsencode, [module.__name__, *words])) and configs:
            raise RuntimeError("configs can be set only before the library's first call")

    vars(module).update(chpl_setup=chpl_setup, chpl_cleanup=finish)
    vars(module).update(ChapelError=ChapelError, HaltError=HaltError)


def text_of(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def fail(kind: str, detail: Any) -> NoReturn:
    if kind == "type":
        raise TypeError(detail)
    if kind == "exit":
        raise SystemExit(detail)
    error = (HaltError if kind == "halt" else ChapelError)(detail.rstrip())
    place = re.search(r"^ *([^\n]+?\.chpl):(\d+): ", detail, re.MULTILINE)
    error.file, error.line = (place[1], int(place[2])) if place else (None, None)
    raise error


DECODERS = [codecs.getincrementaldecoder("utf-8")("replace") for _ in range(2)]


def write(is_error: bool, data: bytes) -> None:
    (sys.stderr if is_error else sys.stdout).write(DECODERS[is_error].decode(data))


def plain_number(value: Any) -> object:
    """One of Python's own numbers for NumPy's or the like, or an array of no dimensions."""
    if getattr(value, "shape", None) == ():
        return value.item()
    if hasattr(value, "__len__"):
        return None
    if hasattr(value, "__index__"):
        return int(operator.index(value))
    return float(value) if isinstance(value, numbers.Real) else None


# DLPack cannot always say that an array must not be changed, as JAX's must not.
WRITABLE: dict[type, bool] = {}


def exported(array: Any) -> tuple[object, bool] | str:
    """A capsule and whether its elements may be changed, or else what is wrong."""
    if not hasattr(array, "__dlpack__"):
        return f"must be an array, not {type(array).__name__}"
    try:
        is_cuda = array.__dlpack_device__()[0] in (CUDA, MANAGED)
        options = {"stream": LEGACY_DEFAULT_STREAM} if is_cuda else {}
        try:
            capsule = array.__dlpack__(max_version=(1, 0), **options)
        except TypeError:
            capsule = array.__dlpack__(**options)
        if type(array) not in WRITABLE and (facts := getattr(array, "__cuda_array_interface__", 0)):
            WRITABLE[type(array)] = not facts["data"][1]  # type: ignore
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        return f"cannot be lent: {error}"
    return capsule, WRITABLE.get(type(array), True)


class Array:
    """What a procedure has returned. Any library that knows DLPack takes it without a copy."""

    __module__ = "belfry"

    def __init__(self, owner: object, address: int, shape: Any, dtype: str, device: Any) -> None:
        self._owner, self._device, self.shape, self.dtype = owner, device, shape, dtype
        bits = re.sub(r"\D", "", dtype)
        code = f"<{dtype[0]}{int(bits) // 8}" if bits else "|b1"
        facts = {"version": 3, "shape": shape, "typestr": code, "data": (address, False)}
        if device == HOST:
            self.__array_interface__ = facts
        elif device[0] == CUDA:
            self.__cuda_array_interface__ = facts

    def __repr__(self) -> str:
        place = "the host" if self._device == HOST else f"GPU {self._device[1]}"
        return f"<array of {self.dtype} with shape {self.shape} on {place}>"

    def __dlpack_device__(self) -> Any:
        return self._device

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: Any = None,
        dl_device: Any = None,
        copy: Any = None,
    ) -> Any:
        if dl_device == HOST != self._device and copy is not False:
            return self.numpy().__dlpack__(max_version=max_version)
        if copy or dl_device not in (None, self._device):
            raise BufferError("this array can be copied only to the host")
        return export(self._owner, max_version is not None and max_version[0] >= 1)

    def numpy(self) -> Any:
        """A copy on the host."""
        return copy_to_host(self._owner)


def adopted(*facts: Any) -> object:
    array = Array(*facts)
    if array.__dlpack_device__() == HOST:
        with contextlib.suppress(ImportError):
            import numpy

            return numpy.asarray(array)
    return array


atexit.register(finish)
