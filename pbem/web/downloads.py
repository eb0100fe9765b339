"""Someone's file as an answer. None can run as a page of ours."""

from collections.abc import Iterable
from mimetypes import guess_type
from urllib.parse import quote

from fastapi import HTTPException, Response

from engine.results import File
from pbem.hosting import blobs
from pbem.hosting.hosted_game import HostedGame
from pbem.reports.results import served_name


def download(hosted: HostedGame, allowed: Iterable[File], name: str) -> Response:
    """The one of `allowed` whose `served_name` that is."""
    file = next((file for file in allowed if served_name(file) == name), None)
    if file is None:
        raise HTTPException(404, "There is no such file.")
    disposition = f"{'inline' if file.picture else 'attachment'}; filename*=UTF-8''{quote(file.name)}"
    return Response(
        blobs.content(hosted.work, hosted.game.id, file),
        media_type=guess_type(name)[0] or "application/octet-stream",
        headers={"Content-Disposition": disposition},
    )
