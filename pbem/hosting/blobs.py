"""The files of a game's orders and results. Each is stored once, under the SHA-256 of its bytes."""

import hashlib
import re
import unicodedata
import zlib
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from sqlmodel import col, select, update

from engine.results import File
from pbem.hosting.service import Work
from pbem.store.schema import Blob

_PICTURES = {"png": b"\x89PNG", "jpg": b"\xff\xd8", "jpeg": b"\xff\xd8", "gif": b"GIF8", "webp": b"RIFF"}


class Upload(NamedTuple):
    """A file on its way to be stored. Making one is the slow part, and needs no write lock."""

    file: File
    packed: bytes


def upload(name: str, data: bytes, executable: bool = False) -> Upload:
    is_picture = (start := _PICTURES.get(name.rpartition(".")[2].lower())) is not None and data.startswith(start)
    return Upload(
        File(name, hashlib.sha256(data).hexdigest(), len(data), is_picture, executable), zlib.compress(data, 3)
    )


def safe_name(typed: str, taken: Iterable[str] = ()) -> str:
    """Letters, digits and a few marks, with no folder, and unlike those taken in any letter case."""
    name = re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFC", re.split(r"[/\\]", typed)[-1])).strip("._-")
    stem, dot, ending = name.rpartition(".") if "." in name else (name, "", "")
    stem, ending, used = stem[:50] or "file", (dot + ending)[:12], {other.lower() for other in taken}
    names = (f"{stem}{f'-{number}' * (number > 1)}{ending}" for number in range(1, len(used) + 2))
    return next(name for name in names if name.lower() not in used)


def uploads(named: Iterable[tuple[str, bytes]]) -> list[Upload]:
    """Of someone's attachments, under safe names."""
    found: list[Upload] = []
    for name, data in named:
        found.append(upload(safe_name(name, (one.file.name for one in found)), data))
    return found


def store(
    work: Work, game_id: int, given: Sequence[Upload], in_result: bool = False, until: datetime | None = None
) -> None:
    """With `until`, a file that is new is dropped then, unless it has been stored again. One may have no bytes, if it
    is stored already."""
    known = set(work.session.exec(select(Blob.digest).where(Blob.game_id == game_id))) if given else set()
    for digest, packed in {file.digest: packed for file, packed in given}.items():
        if digest not in known:
            work.session.add(Blob(game_id=game_id, digest=digest, packed=packed, in_result=in_result, until=until))
        elif until is None:
            kept = update(Blob).where(col(Blob.game_id) == game_id, col(Blob.digest) == digest)
            work.session.exec(kept.values(until=None, in_result=col(Blob.in_result) | in_result))


def content(work: Work, game_id: int, file: File) -> bytes:
    """Nothing, if it has been erased."""
    packed = work.session.exec(select(Blob.packed).where(Blob.game_id == game_id, Blob.digest == file.digest)).first()
    return zlib.decompress(packed) if packed else b""


def files_of(stored: Sequence[Mapping[str, Any]]) -> list[File]:
    return msgspec.convert(stored, list[File])


def as_stored(files: Iterable[File]) -> list[Any]:
    return list(map(msgspec.to_builtins, files))
