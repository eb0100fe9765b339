"""What anyone may see: the archive, live, and whether the service is well."""

from collections.abc import Iterator
from mimetypes import guess_type

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse

from pbem.hosting.operations import health
from pbem.hosting.service import Work
from pbem.publishing.site import public_file
from pbem.web.host import PUBLIC, TheHost

router = APIRouter()


@router.api_route("/healthz", methods=["GET", "HEAD"])
def healthz(host: TheHost) -> Response:
    with host.service.read() as work:
        return PlainTextResponse("unhealthy", 503) if health.problems(work) else PlainTextResponse("ok")


@router.get("/play")
@router.get("/gm")
def with_its_slash(request: Request) -> Response:
    return RedirectResponse(f"{request.url.path}/", 308)


def _file(work: Work, path: str) -> Iterator[bytes]:
    yield public_file(work, path) or b""


@router.api_route("/{path:path}", methods=["GET", "HEAD"])
def archive(host: TheHost, path: str) -> Response:
    path += "index.html" if path[-1:] in ("", "/") else ""
    if path in ("site.css", "site.js"):  # every page needs these, so they never queue
        with host.service.read() as work:
            content = public_file(work, path)
    else:
        content = host.costly(PUBLIC, _file, path)
    if not content:
        raise HTTPException(404, "There is no such page.")
    return Response(content, media_type=guess_type(path)[0], headers={"Cache-Control": "no-cache"})
