"""Dice that anyone who knows the seed can roll again.

A stream's bytes are HMAC-SHA256(seed, "<turn>:<purpose>:<block>") for block 0, 1, 2 and so on. A number below n takes
the fewest whole bytes that can hold n - 1, big-endian, and is drawn again if it falls in the uneven top of their range.
"""

import hashlib
import hmac
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TypeVar

T = TypeVar("T")


def seed_from(text: str) -> bytes:
    """The 256-bit seed that a typed phrase stands for."""
    return hashlib.sha256(text.encode(errors="replace")).digest()


def commitment(seed: bytes) -> str:
    """What players are told at the start: the SHA-256 of the seed written in hex."""
    return hashlib.sha256(seed.hex().encode()).hexdigest()


@cache
def _faces(sides: int) -> tuple[bytes, bytes]:
    """For `bytes.translate`: the face that each byte shows, and the bytes that are drawn again."""
    return bytes(byte % sides + 1 for byte in range(256)), bytes(range(256 - 256 % sides, 256))


class Stream:
    """The rolls made for one purpose in one turn."""

    def __init__(self, seed: bytes, label: str) -> None:
        self._seed = seed
        self._label = label
        self._block = 0
        self._unread = b""

    def _take(self, count: int) -> bytes:
        unread = self._unread
        while len(unread) < count:
            unread += hmac.digest(self._seed, f"{self._label}:{self._block}".encode(), "sha256")
            self._block += 1
        self._unread = unread[count:]
        return unread[:count]

    def below(self, n: int) -> int:
        """A number from 0 to n - 1."""
        if n < 1:
            raise ValueError("there is nothing to choose from")
        if n == 1:
            return 0
        width = ((n - 1).bit_length() + 7) // 8
        span = 1 << 8 * width
        while True:
            value = int.from_bytes(self._take(width))
            if value < span - span % n:
                return value % n

    def roll(self, sides: int = 6) -> int:
        return self.below(sides) + 1

    def rolls(self, count: int, sides: int = 6) -> list[int]:
        """What so many calls of `roll` would give."""
        if not 1 < sides < 256:
            return [self.roll(sides) for _ in range(count)]
        faces, uneven = _faces(sides)
        rolled = b""
        while len(rolled) < count:
            rolled += self._take(count - len(rolled)).translate(faces, uneven)
        return list(rolled)

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """A random order, in which every draw of a 1 leaves the items as they were."""
        left = list(items)
        for place in range(len(left) - 1):
            other = place + self.below(len(left) - place)
            left[place], left[other] = left[other], left[place]
        return left


class Dice:
    """A turn's dice. Each purpose has its own stream, so changing one order leaves unrelated rolls as they were."""

    def __init__(self, seed: bytes, turn: int = 0) -> None:
        self._seed = seed
        self._turn = turn
        self._streams: dict[str, Stream] = {}

    def stream(self, purpose: str) -> Stream:
        """The stream for a purpose such as "battle at Mox". Asking again continues it."""
        if purpose not in self._streams:
            self._streams[purpose] = Stream(self._seed, f"{self._turn}:{purpose}")
        return self._streams[purpose]

    def aside(self, user: str) -> "Dice":
        """Dice for a bot or a preview, which tell nothing of the game's own."""
        return Dice(hmac.digest(self._seed, f"aside:{user}".encode(), "sha256"), self._turn)


class _ScriptedStream(Stream):
    def __init__(self, script: list[int], then: int | None, purpose: str) -> None:
        super().__init__(b"scripted", purpose)
        self._script = script
        self._then = then

    def below(self, n: int) -> int:
        if n == 1:
            return 0
        if not self._script:
            return super().below(n) if self._then is None else min(self._then, n) - 1
        face = self._script.pop(0)
        if not 1 <= face <= n:
            raise ValueError(f"the script for {self._label!r} has {face} where a die of {n} sides is rolled")
        return face - 1

    def rolls(self, count: int, sides: int = 6) -> list[int]:
        return [self.roll(sides) for _ in range(count)]


class ScriptedDice(Dice):
    """Dice for rule tests: `ScriptedDice({"battle": [1, 6, 6]}, then=6)`.

    A script serves every purpose that starts with its key (the longest key wins; "" serves all). A choice takes the
    item at that face, from 1. Unscripted dice show `then`, or their highest face if that is less; without `then`
    they roll a fixed random sequence.
    """

    def __init__(self, scripts: Mapping[str, Sequence[int]] | None = None, then: int | None = None) -> None:
        super().__init__(b"scripted")
        self.left = {key: list(faces) for key, faces in (scripts or {}).items()}
        self._then = then

    def stream(self, purpose: str) -> Stream:
        if purpose not in self._streams:
            keys = [key for key in self.left if purpose.startswith(key)]
            script = self.left[max(keys, key=len)] if keys else []
            self._streams[purpose] = _ScriptedStream(script, self._then, purpose)
        return self._streams[purpose]
