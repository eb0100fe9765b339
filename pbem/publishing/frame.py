"""What stands around every page, on the static site and on the web alike."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from markupsafe import Markup

from engine.ruleset import AnyRuleset
from pbem.config import Config
from pbem.errors import PbemError
from pbem.rulesets import flagship, load_ruleset, ruleset_names


class Viewer(NamedTuple):
    """Of a page on the web. The static site has none."""

    address: str = ""  # if they are signed in
    is_gm: bool = False
    is_let_in: bool = False


def _that_load() -> Iterator[AnyRuleset]:
    for name in ruleset_names():
        with suppress(PbemError):  # `pbem doctor` tells of one that does not
            yield load_ruleset(name)


@cache
def rulesets() -> list[AnyRuleset]:
    return sorted(_that_load(), key=lambda ruleset: (ruleset is not flagship(), not ruleset.has_bot))


@cache
def own_file(name: str) -> bytes:
    return files("templates").joinpath("archive", name).read_bytes()


def frame_names(config: Config, viewer: Viewer | None, root: str = "") -> dict[str, Any]:
    """`root` leads from a static page to the top of the site, and `app` to the web, if there is one."""
    names = {"club": config.service.name, "rulesets": rulesets(), "me": viewer, "rulebook": ""}
    if viewer is None:  # a browser loads no module from a folder, so the script stands in the page
        script = Markup(own_file("site.js").decode())
        return names | {"root": root, "app": config.web and config.web.url, "script": script}
    return names | {"root": "/", "app": "", "once": secrets.token_urlsafe(16)}
