"""Seeds every source of chance from the world, and notices whether the program draws without a seed of its own."""

import os
import random
import sys
import types
import zlib
from collections.abc import Callable
from typing import Any

from samewise.worker.world import scene

_entropy = random.Random()
_reseed = random.Random.seed
_shared: list["_Generator"] = []
_seed = _twist = 0
_has_entropy = False


class _Generator:
    """A library's global generator."""

    def __init__(self, seed: Callable[..., None], draw: Callable[[], float]) -> None:
        self._seed, self._draw = seed, draw
        self._is_own = False
        self._first_draws: dict[int, float] = {}

    def reset(self) -> None:
        if _seed not in self._first_draws:
            self._seed(_seed)
            self._first_draws[_seed] = self._draw()
        self._seed(_seed)
        self._is_own = False

    def seed(self, *given: Any, **named: Any) -> None:
        """Stands in for the library's own."""
        self.look()
        self._is_own = True
        self._seed(_chosen(next(iter([*given, *named.values()]), None)))

    def look(self) -> None:
        """Drawing one number costs less than reading the whole state. It is the last use of that state."""
        if not self._is_own and self._draw() != self._first_draws.get(_seed):
            scene.want("chance")


def reset(seed: int, twist: int) -> None:
    """Unless `twist` is 0, seeds that the program sets are changed by it."""
    global _seed, _twist, _has_entropy
    _seed, _twist, _has_entropy = seed, twist, False
    for generator in _shared:
        generator.reset()
    if tempfile := sys.modules.get("tempfile"):
        vars(tempfile)["_name_sequence"] = None


def look() -> None:
    for generator in _shared:
        generator.look()


def _chosen(seed: Any) -> Any:
    if seed is None:
        return int.from_bytes(_urandom(4))
    if not isinstance(seed, int):
        return seed
    scene.want("seeded")
    if not _twist:
        return seed
    return zlib.crc32(f"{seed} {_twist}".encode()) * (-1 if seed < 0 else 1)  # numpy refuses a negative one.


def _urandom(size: int) -> bytes:
    global _has_entropy
    if not _has_entropy:
        _has_entropy = True
        _reseed(_entropy, _seed)
    scene.want("chance")
    return _entropy.randbytes(size)


def install() -> None:
    """`secrets`, `uuid4` and numpy's own generators all come down to `urandom`."""
    _shared.append(generator := _Generator(random.seed, random.random))
    vars(random).update(seed=generator.seed, _urandom=_urandom)
    vars(os)["urandom"] = _urandom
    random.Random.seed = lambda self, a=None, version=2: _reseed(self, _chosen(a), version)  # type: ignore[method-assign]


def for_numpy(module: types.ModuleType) -> None:
    _shared.append(generator := _Generator(module.seed, module.random_sample))
    generator.reset()
    default_rng = module.default_rng
    vars(module).update(seed=generator.seed, default_rng=lambda seed=None: default_rng(_chosen(seed)))


def for_uuid(module: types.ModuleType) -> None:
    """`uuid1` then takes the world's clock, and asks the machine nothing."""
    vars(module).update(_generate_time_safe=None, _node=0x0242AC110002)
