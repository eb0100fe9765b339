"""A stored mail with its passwords blanked."""

import re

from engine.lines import fold
from pbem.mail.body import unescaped
from pbem.mail.letter import Letter, part_text
from pbem.passwords import blank_passwords, may_hold_password

_TAG = re.compile(r"<[^<>]*>")


def readable(letter: Letter) -> str:
    """The text that was read, with passwords blanked."""
    content = letter.content
    lines = ["> " * min(line.depth, 9) + line.text for line in content.lines]
    return blank_passwords("\n".join(map(_folded, "\n".join([*lines, *content.files]).split("\n"))))


def _folded(line: str) -> str:
    return line if line.isascii() else fold(line)


def holds_password(letter: Letter) -> bool:
    """A quick test that errs towards yes."""
    texts = [letter.subject]
    for part in letter.parts():
        if not part.is_multipart() and part.get_content_maintype() not in ("image", "video", "audio"):
            text = part_text(part)
            texts.append(unescaped(_TAG.sub("", text)) if part.get_content_subtype() == "html" else text)
    return bool(letter.over_limit) or any(map(may_hold_password, texts))


def redacted(letter: Letter) -> bytes | None:
    """None if it holds no password. Otherwise its headers and text alone, since encodings hide one from a search."""
    if not holds_password(letter):
        return None
    kept = [
        (name, value)
        for name, value in letter.head.items()
        if not name.lower().startswith(("content-", "subject", "thread-topic"))
    ]
    kept += [("Subject", blank_passwords(letter.subject)), ("Content-Type", "text/plain; charset=utf-8")]
    head = "".join(f"{name}: {value}\n" for name, value in kept)
    return f"{head}\n{readable(letter)}".encode(errors="replace")
