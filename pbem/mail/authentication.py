"""What Authentication-Results headers (RFC 8601) say of a mail's From.

The `authres` package refuses Exchange's headers, which name no server, and a header that is skipped lets a forger in.
"""

import re
from typing import NamedTuple

from pbem.mail.letter import Letter

EXCHANGE = "microsoft"  # the id that the config gives for it
_LEXEME = re.compile(r'\\.|[()";=]|\s+|[^\\()";=\s]+', re.DOTALL)


class Results(NamedTuple):
    server: str
    dmarc: list[tuple[str, str]]  # each result, and the domain that was checked if it is named


def _statements(value: str) -> list[list[str]]:
    """The words and equals signs between semicolons, with quoted strings opened and comments, which nest, left out."""
    statements: list[list[str]] = [[""]]
    depth, quoted = 0, False
    for lexeme in _LEXEME.findall(value.lower()):
        words = statements[-1]
        if depth or (lexeme == "(" and not quoted):
            depth += (lexeme == "(") - (lexeme == ")")
            words.append("")
        elif lexeme == '"':
            quoted = not quoted
        elif quoted or not (lexeme in ";=" or lexeme.isspace()):
            words[-1] += lexeme.removeprefix("\\")
        elif lexeme == ";":
            statements.append([""])
        else:
            words += [lexeme.strip(), ""]
    return [list(filter(None, words)) for words in statements]


def read_results(value: str) -> Results:
    statements = _statements(value)
    server = EXCHANGE if "=" in statements[0] else "".join(statements[0][:1])
    dmarc = []
    for words in statements:
        pairs = [(words[at - 1], words[at + 1]) for at in range(1, len(words) - 1) if words[at] == "="]
        if pairs and words[0].partition("/")[0] == "dmarc":
            dmarc.append((pairs[0][1], dict(pairs).get("header.from", "").rpartition("@")[2].rstrip(".")))
    return Results(server, dmarc)


def is_from(results: Results, authserv_id: str) -> bool:
    """That server, or a host under it."""
    return f".{results.server}".endswith(f".{authserv_id.lower()}")


def _covers(checked: str, domain: str) -> bool:
    """Some servers name the organisation's domain, and not the sender's own under it."""
    return not checked or f".{domain}".endswith(f".{checked}")


def is_forged(letter: Letter, authserv_id: str | None) -> bool:
    """A failure is believed from any server, since no forger gains by adding one.

    So is a check of some other domain by our own server, which must then have read From otherwise than we do. Unless
    the config names that server, it is the one whose header stands first.
    """
    domain = letter.sender.rpartition("@")[2]
    reports = [found for found in map(read_results, letter.headers("Authentication-Results")[:50]) if found.dmarc]
    ours = [found for found in reports if authserv_id is None or is_from(found, authserv_id)][:1]
    has_failed = any(
        result == "fail" and _covers(checked, domain) for found in reports for result, checked in found.dmarc
    )
    return has_failed or any(not _covers(checked, domain) for found in ours for _, checked in found.dmarc)
