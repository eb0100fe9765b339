"""Cutting a line into words, with its signs spelt out."""

import re

from engine.english import REWORDINGS
from engine.slots import Words

_ARROW = re.compile(r"-+>|=+>|[>→⇒⟶]")
_SIGNS = {"@": "at", "&": "and", "+": "and", "!": "."}
_GLUED_COUNT = re.compile(r"\b(\d+)(?!st\b|nd\b|rd\b|th\b|x\b)(?=[a-z]{2})", re.IGNORECASE)  # "2HT"
_TOKEN = re.compile(r"[,:?@&+]|(?<=\w)[.!](?= )|(?:[^\s,:?@&+.!()\[\]]|\.(?! ))+|!")
REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


def tokens(text: str) -> Words:
    """Brackets are dropped, and what is in them is kept."""
    for pattern, replacement in REWORDINGS:
        text = pattern.sub(replacement, text)
    stops = _ARROW.split(_GLUED_COUNT.sub(r"\1 ", text))
    if len(stops) > 2 and not any(re.search(r"[,:]| and ", stop) for stop in stops[1:-1]):
        stops = [f"{stops[0]} via {', '.join(stops[1:-1])}", stops[-1]]
    return tuple(_SIGNS.get(token, token) for token in _TOKEN.findall(" to ".join(stops)))
