"""Quotes and spaces in TOML that went through a word processor or a web page."""

import re

_ODD_SPACE = re.compile(r"[^\S\n\t ]|[\u200b-\u200d\u2060\ufeff]")
_PIECE = re.compile(
    r"""(?P<kept>\"\"\"[\s\S]*?\"\"\"|\'\'\'[\s\S]*?\'\'\'|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|\#.*)"""
    r"""|[“”„"](?P<double>[^“”„"\n]*)[“”"]|[‘’](?P<single>(?:[^‘’\n]|(?<=\w)’(?=\w))*)[‘’]|[^"'#“”„‘’]+"""
)


def _straight(piece: re.Match[str]) -> str:
    if piece["kept"]:
        return piece["kept"]
    inside = piece["double"] if piece["single"] is None else piece["single"]
    return _ODD_SPACE.sub(" ", piece.group()) if inside is None else f'"{inside}"'


def tidy(text: str) -> str:
    """Undo what word processors and web pages do to quotes and spaces, leaving the inside of strings alone."""
    return _PIECE.sub(_straight, text.replace("\r\n", "\n"))
