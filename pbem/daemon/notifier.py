"""Posting the club's public news through Apprise."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from pbem.config import Config
from pbem.errors import PbemError
from pbem.hosting.operations import news
from pbem.hosting.sending import alerts
from pbem.hosting.service import Service

if TYPE_CHECKING:
    from apprise import Apprise

PATIENCE_SECONDS = 15


def hooks_of(config: Config) -> dict[int, "Apprise"]:
    """By their places in the config, which name them in messages, since the addresses are secrets."""
    try:
        from apprise import Apprise
    except ImportError:
        raise PbemError("[club] notify needs Apprise; run `pip install '.[notify]'` in the clone.") from None
    logging.getLogger("apprise").disabled = True  # it would log the addresses
    hooks = {place: Apprise(url) for place, url in enumerate(config.club.notify, 1)}
    for place, hook in hooks.items():
        if not len(hook):
            raise PbemError(
                f"Apprise cannot read address {place} of [club] notify; write it like discord://WEBHOOK_ID/TOKEN."
            )
    return hooks


def _post(hook: "Apprise", post: news.Post) -> bool:
    from apprise.attachment.memory import AttachMemory

    picture = post.picture and AttachMemory(post.picture, "map.png", "image/png")  # type: ignore[no-untyped-call]
    return bool(hook.notify(post.body, post.title, body_format="text", attach=picture, timeout=PATIENCE_SECONDS))


def post_news(service: Service, is_stopping: Callable[[], bool]) -> None:
    """A hook that fails gets none of the rest of this batch, so that it holds up the others only once."""
    hooks, faults = None, {}
    while not is_stopping() and (post := news.take_next(service)):
        try:
            hooks = hooks_of(service.config) if hooks is None else hooks
        except PbemError as fault:
            hooks, faults[0] = {}, str(fault)
        for place, hook in hooks.items():
            if place not in faults and not _post(hook, post):
                faults[place] = f"Address {place} of [club] notify did not take it; check that the hook still exists."
    if hooks is not None:
        with service.write() as work:
            if faults:
                alerts.alert(work, "news", "News could not be posted", " ".join(faults.values()))
            else:
                alerts.resolve(work, "news")
