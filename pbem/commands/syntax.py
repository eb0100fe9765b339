"""The host's own commands, declared once for the parser, HELP and the guard."""

import re
from typing import NamedTuple

from engine.lines import Line, fold
from pbem.rulesets import ruleset_names


class Syntax(NamedTuple):
    usage: str
    help: str
    who: str  # "player", "anyone", "gm", or "" for a line that only frames others
    pattern: str = ""  # what follows the verb


class Command(NamedTuple):
    verb: str
    arguments: tuple[str, ...]
    line: Line
    body: str = ""  # of press

    def __str__(self) -> str:
        """Safe to echo and to log."""
        secret = self.verb in ("SIGNON", "SET PASSWORD")
        return self.verb if secret else self.line.text


_WORD = r"([\w-]+)"
_NAME = r"([\w-]+(?: [\w-]+)?)"  # such as a seat's or a ruleset's, which people write in two words
COMMANDS = {
    "ADD": Syntax("ADD", "add this mail's orders to your sheet", "player"),
    "UNDO": Syntax("UNDO", "restore your previous sheet", "player"),
    "CLEAR": Syntax("CLEAR", "withdraw your sheet", "player"),
    "PASS": Syntax("PASS", "file an empty sheet", "player"),
    "CONFIRM": Syntax("CONFIRM", "carry out a request that was held", "anyone"),
    "ORDERS": Syntax("ORDERS", "show your sheet", "player"),
    "STATUS": Syntax("STATUS", "the deadline, and who is in", "player"),
    "REPORT": Syntax("REPORT [n]", "send a report again", "player", r"(?: (\d{1,6}))?"),
    "RULES": Syntax("RULES [topic]", "the rulebook, or one part", "anyone", r"(?: ([\w' -]{1,40}))?"),
    "HELP": Syntax("HELP", "this list", "anyone"),
    "PRESS": Syntax("PRESS TO seat, ...", "a message, down to ENDPRESS", "player", r" to:? (.+?):?"),
    "BROADCAST": Syntax("BROADCAST [ANONYMOUS]", "to all, down to ENDPRESS", "player", r"( anonymous(?:ly)?)?"),
    "ENDPRESS": Syntax("ENDPRESS", "end a message", ""),
    "WAIT": Syntax("WAIT", "do not run this turn early", "player"),
    "NOWAIT": Syntax("NOWAIT", "take back WAIT", "player"),
    "ABSENCE": Syntax(
        "ABSENCE date TO date", "no deadline on these days", "player", r" (?:from )?(.+?) (?:to|until) (.+)"
    ),
    "DRAW": Syntax("DRAW", "vote in secret to end in a draw", "player"),
    "NODRAW": Syntax("NODRAW", "take back that vote", "player"),
    "RESIGN": Syntax("RESIGN", "leave the game", "player"),
    "SET ADDRESS": Syntax("SET ADDRESS address", "play from another address", "player", r" (?:to )?(\S+)"),
    "SET PASSWORD": Syntax("SET PASSWORD word", "choose your password", "player", r" (?:to )?(.+)"),
    "SET TIMEZONE": Syntax("SET TIMEZONE zone", "such as Europe/Berlin", "player", r" (?:to )?(\S+(?: \S+)?)"),
    "SET FORMAT": Syntax("SET FORMAT form", "ALL, HTML, TEXT or JSON", "player", r" (?:to )?(\w+)"),
    "LIST": Syntax("LIST", "the games here", "anyone", r"(?: games)?"),
    "JOIN": Syntax("JOIN game [seat]", "take an open seat", "anyone", rf" {_WORD}(?: (?:as )?{_NAME})?"),
    "OBSERVE": Syntax("OBSERVE game", "get the public reports", "anyone", rf" {_WORD}"),
    "TAKEOVER": Syntax("TAKEOVER game seat", "take an abandoned seat", "anyone", rf" {_WORD} {_NAME}"),
    "PRACTICE": Syntax("PRACTICE ruleset", "play bots, with no waiting", "anyone", rf" {_NAME}"),
    "STOP": Syntax("STOP", "stop observing", "anyone"),
    "SIGNON": Syntax("SIGNON game seat password", "write from any address", "", r" (\S+) (\S+) (\S+)(?: (\d{1,6}))?"),
    "SIGNOFF": Syntax("SIGNOFF", "end what SIGNON began", ""),
    "PAUSE": Syntax("PAUSE", "stop the clock", "gm"),
    "RESUME": Syntax("RESUME", "start the clock again", "gm"),
    "DEADLINE": Syntax("DEADLINE when", "such as 2027-01-09 21:00, or +2d", "gm", r" (\+?\d.*)"),
    "RUN": Syntax("RUN turn", "run that turn now", "gm", r" (?:turn )?(\d{1,6})"),
    "RELEASE": Syntax("RELEASE", "send reports that are held", "gm"),
    "ANNOUNCE": Syntax("ANNOUNCE", "to all, down to ENDPRESS", "gm"),
}
OPENS_PRESS = ("PRESS", "BROADCAST", "ANNOUNCE")
_SPELLINGS = {
    "END PRESS": "ENDPRESS",
    "#END": "SIGNOFF",
    "SIGN OFF": "SIGNOFF",
    "SIGN ON": "SIGNON",
    "NO WAIT": "NOWAIT",
    "NO DRAW": "NODRAW",
    "TAKE OVER": "TAKEOVER",
    "PRACTISE": "PRACTICE",
    "UNSUBSCRIBE": "STOP",
    "SET TIME ZONE": "SET TIMEZONE",
} | {verb: verb for verb in COMMANDS}
VERBS = frozenset(spelling.split()[0] for spelling in _SPELLINGS)
_VERB = re.compile("(?:{})(?![\\w'])".format("|".join(sorted(_SPELLINGS, key=len, reverse=True))), re.I | re.A)
_PATTERNS = {verb: re.compile(syntax.pattern + ":?", re.I) for verb, syntax in COMMANDS.items()}


def split_verb(text: str) -> tuple[str, str] | None:
    """The command that the text starts with, if any, and the rest."""
    text = text.removeprefix("/")
    if found := _VERB.match(text):
        return _SPELLINGS[found.group().upper()], text[found.end() :]
    word, space, rest = text.partition(" ")
    if word[:1] == "#" and word[1:].lower() in ruleset_names():
        return "SIGNON", space + rest
    return None


def read_command(line: Line) -> Command | None:
    """A command is a whole line, and never a question."""
    split = split_verb(line.text) if len(line.text) < 300 else None
    if split is None or (line.text.endswith("?") and split[0] not in ("SIGNON", "SET PASSWORD")):
        return None
    verb, rest = split
    if verb == "SET PASSWORD":
        # As typed, so that a password with a mark that lines lose is refused, not silently changed.
        rest = " " + fold(line.raw)[fold(line.raw).upper().find("PASSWORD") + len("PASSWORD") :].strip()
    found = _PATTERNS[verb].fullmatch(rest)
    return Command(verb, tuple((part or "").strip() for part in found.groups()), line) if found else None
