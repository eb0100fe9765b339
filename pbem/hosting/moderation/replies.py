"""A result as a GM writes it in a reply: parts that each start with a line such as /to France."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz.distance import OSA

from engine.names import Names
from engine.results import Result, Text
from pbem.errors import PbemError
from pbem.hosting.blobs import Upload, safe_name
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.moderation import drafting, results

_LINE = re.compile(r"\s*/(\w+):?\s*(.*?):?\s*")
_LIKE_A_HEADING = re.compile(
    r"(?i)\W*(?:(?P<to>\w{1,3})\W+)?(?P<name>[\w-]+)(?P<rest>\W*$|\s*[:,] .*| alone\W*| only\W*)"
)
_ADDRESSED = re.compile(r"@([\w-]+)|^\W*(?:\w+\W+){1,3}?([\w-]+)\s*(?:[,:)\]]|$)")  # "@Navy", "Dear Navy," and the like
_SEAT_LISTS = {"out": "out", "winners": "winners", "winner": "winners", "waiting": "waiting"}


class Written(NamedTuple):
    result: Result
    releases: bool
    doubts: list[str]  # lines that may have been meant to start another seat's part
    keeps_parts: bool  # the earlier draft still has something that this mail did not write


def _names(typed: str) -> list[str]:
    return [name for name in re.split(r",|\s+and\s+|\s+", typed) if name.strip() and name.lower() != "none"]


def _is_doubtful(hosted: HostedGame, text: str, readers: Sequence[str]) -> bool:
    """Raises for "to France" with no slash, and says whether it speaks to a seat that will not read it."""
    found = _LIKE_A_HEADING.fullmatch(text) if len(text) < 2000 else None
    others = Names(seat.name for seat in hosted.players if seat.name not in readers)
    if found is None or not (others.is_whole(found["name"]) or others.is_near(found["name"])):
        spoken_to = (at or greeted for at, greeted in _ADDRESSED.findall(text[:200]))
        return bool(re.search(r"(?i)(?<!\w)/to\b", text)) or any(map(others.is_whole, spoken_to))
    if (
        found["to"]
        and (OSA.distance(found["to"].lower(), "to") <= 1 or found["to"].lower() == "for")
        and not found["rest"].strip(": ")
    ):
        raise PbemError(f'"{text.strip()[:60]}" looks like the start of a seat\'s part. Write it as /to and the seat.')
    return True


def read(hosted: HostedGame, text: str, uploads: Sequence[Upload]) -> Written:
    """Laid over the draft: a part that is written again replaces the earlier one. Any fault refuses the whole."""
    result, releases, doubts = drafting.current(hosted), False, []
    attached, used = {one.file.name.lower(): one.file for one in uploads}, set()
    parts: dict[str, tuple[list[str], list[str]]] = {}  # each reader's lines and files, with "" for everyone
    readers: list[str] = []
    unwritten = {name for name in ("out", "winners", "waiting") if getattr(result, name)}
    for line in text.split("\n"):
        found = _LINE.fullmatch(line)
        word, rest = (found[1].lower(), found[2]) if found else ("", "")
        if word in ("all", "to"):
            is_public = rest.lower() in (("", "all", "everyone") if word == "all" else ("all", "everyone"))
            readers = (
                [""] if is_public else results.exact_seats(hosted, _names(rest if word == "to" else "all") or [""])
            )
            for reader in readers:
                parts.setdefault(reader, ([], []))
        elif word in _SEAT_LISTS:
            setattr(result, _SEAT_LISTS[word], _names(rest))
            unwritten.discard(_SEAT_LISTS[word])
        elif word == "label":
            result.label = rest
        elif word == "release":
            releases = True
        elif word in ("roll", "shuffle"):
            raise PbemError(f"/{word} goes above the first part, or in a mail of its own, so that you see it first.")
        elif word not in ("", "attach"):
            raise PbemError(
                f'"{line.strip()[:60]}" is none of /all, /to, /attach, /label, /out, /winners, /waiting and /release.'
            )
        elif line.strip() and not readers:
            raise PbemError(f'"{line.strip()[:60]}" stands above any /all or /to, so it has no reader.')
        else:
            names = [safe_name(name).lower() for name in ([rest] if word else re.findall(r"\]\(<?([^)>]+)", line))]
            if word and names[0] not in attached:
                raise PbemError(f'"{rest[:60]}" is not attached to this mail.')
            doubts += [line.strip()] if not word and _is_doubtful(hosted, line, readers) else []
            used.update(names)
            for reader in readers:
                parts[reader][0].extend([] if word else [line])
                parts[reader][1].extend(name for name in names if name in attached)
    if unused := [file.name for name, file in attached.items() if name not in used]:
        raise PbemError(f"No part says who gets {unused[0]}. Put /attach {unused[0]} into the part of whoever does.")
    texts = {
        reader: Text(
            "\n".join(lines).strip("\n").rstrip(), files=tuple(attached[name] for name in dict.fromkeys(names))
        )
        for reader, (lines, names) in parts.items()
    }
    earlier = {reader for reader, text in (result.private | {"": result.public}).items() if text.text or text.files}
    keeps_parts = bool(texts and (unwritten or earlier - texts.keys()))
    public = texts.pop("", result.public)
    return Written(replace(result, public=public, private=result.private | texts), releases, doubts, keeps_parts)
