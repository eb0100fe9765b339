"""A warning that has not changed is no headline. It moves down, to the end of the report's body."""

import re
from collections.abc import Callable, Sequence

from markupsafe import Markup

from pbem.reports.markup import plain

_WARNING = re.compile(r"^ *!! (.*(?:\n *[^\s!#|=;>@-].*)*)\n?", re.MULTILINE)  # with the lines that continue it


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def without_old_warnings(headlines: str, earlier: Callable[[], Sequence[str]]) -> tuple[Markup, list[str]]:
    """The headlines less the warnings that the earlier reports' texts had, and those warnings, as markup."""
    source = str(headlines)
    warnings = list(_WARNING.finditer(source))
    told = _letters(" ".join(earlier())) if warnings else ""
    old = [found for found in warnings if _letters(plain(found[1])) in told]
    for found in old:
        source = source.replace(found[0], "")
    return Markup(source), [" ".join(found[1].split()) for found in old]
