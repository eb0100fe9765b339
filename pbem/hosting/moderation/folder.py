"""The folder through which a turn is settled. docs/moderated.md shows it."""

import hashlib
import hmac
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from engine.results import File, Result, Text
from pbem.errors import PbemError
from pbem.hosting import blobs
from pbem.hosting.blobs import Upload
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.moderation import drafting, results
from pbem.textfiles import decode

LARGEST = 200_000_000  # of state/ and results/ together
MOST_FILES = 5000
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")


class Next(Struct, forbid_unknown_fields=True):
    label: str = ""
    waiting: list[str] | None = None
    out: list[str] = []
    winners: list[str] | None = None


class Found(NamedTuple):
    """A result with its seats' names as they were typed, and its files."""

    result: Result
    uploads: list[Upload]


def stamp(hosted: HostedGame) -> str:
    """Changes with the position and with any sheet, so that no result is taken for other orders than it was for."""
    sheets = [seat.sheet_id for seat in hosted.players]
    return hashlib.sha256(f"{hosted.position[0]} {sheets}".encode()).hexdigest()[:16]


def turn_seed(hosted: HostedGame) -> str:
    return hmac.digest(hosted.seed, f"{hosted.game.turn}:program".encode(), "sha256").hex()


def _put(path: Path, data: bytes, executable: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    path.chmod(0o700 if executable else 0o600)


def write(
    hosted: HostedGame, folder: Path, seed: str, sheets: dict[str, tuple[list[str], list[File]]] | None = None
) -> None:
    """With the sheets in force, or those given."""
    work, game = hosted.work, hosted.game
    if sheets is None:
        filed = ((seat.name, hosted.sheet(seat)) for seat in hosted.players)
        sheets = {name: (sheet.lines or [], blobs.files_of(sheet.files)) for name, sheet in filed if sheet}
    for name in ("orders", "state", "results"):
        (folder / name).mkdir(parents=True)
    for name, (lines, files) in sheets.items():
        _put(folder / "orders" / f"{name}.txt", "".join(f"{line}\n" for line in lines if lines != [""]).encode())
        for file in files:
            _put(folder / "orders" / name / file.name, blobs.content(work, game.id, file))
    for file in drafting.kept_state(hosted):
        _put(folder / "state" / file.name, blobs.content(work, game.id, file), file.executable)
    facts = {
        "game": game.name,
        "turn": game.turn,
        "label": game.label,
        "seats": [seat.name for seat in hosted.players],
        "silent": [seat.name for seat in hosted.players if seat.awaited and seat.name not in sheets],
        "out": [seat.name for seat in hosted.players if seat.out],
        "seed": seed,
        "stamp": stamp(hosted),
    }
    _put(folder / "turn.json", json.dumps(facts, indent=2, ensure_ascii=False).encode())


def export(hosted: HostedGame, folder: Path) -> None:
    drafting.require_closed(hosted)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise PbemError(f"{folder} is not an empty folder, and may hold another turn's results; name a new one.")
    write(hosted, folder, turn_seed(hosted))


def _walk(root: Path, folder: Path) -> Iterator[Path]:
    waiting = [folder] if folder.exists() or folder.is_symlink() else []
    while waiting:
        path = waiting.pop()
        name = path.relative_to(root).as_posix()
        if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(root.resolve())):
            raise PbemError(f"{name} is a link that leads out of the folder, or to no file; put the file itself there.")
        if not name.isprintable():
            raise PbemError(f"{name!a} has a name that cannot be kept; use plain letters.")
        if path.is_dir():
            waiting += sorted(path.iterdir(), reverse=True)
        elif not path.is_file():
            raise PbemError(f"{name} is no ordinary file; remove it.")
        elif path.name not in _LITTER:
            yield path


def _within_limits(root: Path, folders: Sequence[Path]) -> list[Path]:
    paths, size = [], 0
    for path in (path for folder in folders for path in _walk(root, folder)):
        paths.append(path)
        size += path.stat().st_size
        if len(paths) > MOST_FILES or size > LARGEST:
            raise PbemError(
                f"state/ and results/ may have {MOST_FILES} files of {LARGEST // 10**6} MB in all; keep less."
            )
    return paths


def _kept(path: Path, state: Path) -> Upload:
    return blobs.upload(path.relative_to(state).as_posix(), path.read_bytes(), bool(path.stat().st_mode & 0o100))


def read_state(folder: Path) -> list[Upload]:
    if not folder.is_dir():
        raise PbemError(f"{folder} is no folder; name the one that holds the game's first files.")
    folder = folder.resolve()
    return [_kept(path, folder) for path in _within_limits(folder, [folder])]


def _next(path: Path) -> Next:
    try:
        return msgspec.json.decode(decode(path.read_bytes()), type=Next)
    except (msgspec.DecodeError, RecursionError) as error:
        example = '{"label": "Fall 1901", "waiting": ["France"], "out": [], "winners": []}'
        raise PbemError(f"results/next.json is wrong ({error}); write it like {example}.") from None


def read(folder: Path) -> Found:
    """It needs no database, and so holds up no writer."""
    state, written, coming = folder / "state", folder / "results", Next()
    paths = _within_limits(folder, [state, written])
    uploads = [_kept(path, state) for path in paths if path.is_relative_to(state) and path != state]
    result = Result(state=[one.file for one in uploads])
    texts: dict[str, tuple[str, bool]] = {}
    files: dict[str, list[File]] = {}
    for path in (path for path in paths if path.is_relative_to(written) and not path.name.startswith(".")):
        first, *inner = path.relative_to(written).parts or ("",)
        reader, ending = path.stem.casefold(), path.suffix.lower()
        if inner:
            known = files.setdefault(first.casefold(), [])
            uploads.append(blobs.upload(blobs.safe_name(path.name, (file.name for file in known)), path.read_bytes()))
            known.append(uploads[-1].file)
        elif first.lower() == "next.json":
            coming = _next(path)
        elif ending not in (".md", ".txt"):
            raise PbemError(f"results/{first} has no reader; name it all.md or SEAT.md, or put it in all/ or SEAT/.")
        elif reader in texts:
            raise PbemError(f"results/ has two texts for {path.stem}; keep one, or attach the other from {path.stem}/.")
        else:
            texts[reader] = decode(path.read_bytes()), ending == ".txt"
    told = {name: Text(*texts.get(name, ("", False)), tuple(files.get(name, ()))) for name in sorted({*texts, *files})}
    result.public, result.private = told.pop("all", Text()), told
    result.label, result.waiting = coming.label, coming.waiting
    result.out, result.winners = coming.out, coming.winners or []
    results.require_something(result)
    return Found(result, uploads)


def require_current(hosted: HostedGame, folder: Path) -> None:
    """That the folder is the one that was written for this turn, with these sheets."""
    game, again = hosted.game, f"`pbem turn export {hosted.game.name} DIR` writes the right one."
    try:
        facts = dict(json.loads(decode((folder / "turn.json").read_bytes())))
    except (OSError, ValueError, TypeError):
        raise PbemError(f"{folder} has no turn.json that can be read.", again) from None
    drafting.require_closed(hosted)
    if (facts.get("game"), facts.get("turn")) != (game.name, game.turn):
        raise PbemError(
            f"{folder} is for turn {facts.get('turn')} of {facts.get('game')}, and {game.name} is at turn {game.turn}.",
            again,
        )
    if facts.get("stamp", stamp(hosted)) != stamp(hosted):
        raise PbemError(f"The orders have changed since {folder} was written.", again)
