"""What anyone may see: the site, live, and whether the service is well."""

from collections.abc import Iterator
from mimetypes import guess_type
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse

from pbem.hosting.club import directory
from pbem.hosting.operations import health
from pbem.hosting.service import Work
from pbem.publishing.club_pages import ClubPages
from pbem.publishing.frame import Viewer
from pbem.publishing.site import as_published, game_file
from pbem.web.host import PUBLIC, TheHost
from pbem.web.visit import viewer_of

router = APIRouter()
_DOORS = ("play", "gm", "signin")


@router.api_route("/healthz", methods=["GET", "HEAD"])
def healthz(host: TheHost) -> Response:
    with host.service.read() as work:
        return PlainTextResponse("unhealthy", 503) if health.problems(work) else PlainTextResponse("ok")


def _game_file(work: Work, game: str, name: str, viewer: Viewer) -> Iterator[bytes]:
    yield game_file(work, game, name, viewer)


def _meant(work: Work, path: str) -> str | None:
    """The address of a page that was asked for with a slash too few or too many, or with capitals."""
    first, _, rest = path.partition("/")
    if first in _DOORS and path.endswith("/"):
        return f"/{quote(path.rstrip('/'))}"
    if first in _DOORS and "/" not in rest:
        return "/play/" if first == "signin" or rest else f"/{first}/"
    is_a_game = not rest and directory.public_game(work, first.lower())
    return f"/{first.lower()}/" if is_a_game and path != f"{first.lower()}/" else None


@router.api_route("/{path:path}", methods=["GET", "HEAD"])
def site(host: TheHost, request: Request, path: str) -> Response:
    game, _, name = path.rpartition("/")
    name = name or "index.html"
    is_a_page = name.endswith(".html")
    viewer = viewer_of(request, host) if is_a_page else Viewer()
    if game:
        content = host.costly(PUBLIC, _game_file, game, name, viewer)
    else:
        host.service.follow_overrides()
        with host.service.read() as work:
            content = as_published(work.config, ClubPages(work, viewer, host.rankings).file(name))
    if content:
        keeping = "max-age=3600" if name.startswith("picture-") else "no-store" if viewer.address else "no-cache"
        return Response(content, media_type=guess_type(name)[0], headers={"Cache-Control": keeping})
    with host.service.read() as work:
        if meant := _meant(work, path):
            return RedirectResponse(meant, 307)
    raise HTTPException(404, "There is no such page.")
