"""The host's own commands, each declared once: for the parser, HELP, the guard, and the mail's way in."""

import re
from enum import Flag, IntEnum, auto
from functools import partial
from typing import NamedTuple

from engine.lines import Line, fold
from pbem.rulesets import ruleset_names


class Trust(IntEnum):
    """How surely a mail is its seat's. A command that needs more is held for a CONFIRM."""

    FROM_ALONE = 0
    EXPIRED = 1  # a reply to a turn that has closed
    REPLY = 2
    PASSWORD = 3
    CONFIRMED = 4


class Trait(Flag):
    NONE = 0
    SHEET = auto()  # it says what becomes of the sheet, and is carried out with the orders
    TIMED = auto()  # only for games with deadlines
    COSTLY = auto()  # it counts as a query
    MESSAGE = auto()  # the lines below it, down to ENDPRESS, belong to it
    ENROLS = auto()  # it gives an address a seat, once that address has confirmed
    NO_GAME = auto()  # it is about none of the writer's own games
    ALL_GAMES = auto()  # it covers all of a player's games, unless it or a sign-on names one
    STORY = auto()  # only for games that act on each mail
    NOT_ENGLISH = auto()  # a line that starts so is never chat
    SECRET = auto()  # its arguments are never echoed
    YIELDS = auto()  # a ruleset may have the same verb, and then keeps it
    LAST = auto()  # it is carried out after the mail's other commands


class Syntax(NamedTuple):
    usage: str
    help: str
    who: str  # "player", "anyone", "gm", or "" for a line that only frames others
    pattern: str = ""  # what follows the verb
    # A function under pbem.inbound.handlers. It is named, not imported, as the guard on our own mail reads this table.
    handler: str = ""
    needs: Trust = Trust.REPLY
    also: tuple[str, ...] = ()  # other roles that may give it
    traits: Trait = Trait.NONE

    def is_open_to(self, role: str) -> bool:
        return self.who in ("anyone", "", role) or role in self.also


class Command(NamedTuple):
    verb: str
    arguments: tuple[str, ...]
    line: Line
    body: str = ""  # of press

    @property
    def syntax(self) -> Syntax:
        return COMMANDS[self.verb]

    def has(self, trait: Trait) -> bool:
        """Whether it has any of them."""
        return bool(trait & self.syntax.traits)

    @property
    def is_public(self) -> bool:
        """Whether it needs no seat."""
        return self.syntax.who == "anyone" and bool(self.syntax.handler)

    def __str__(self) -> str:
        """Safe to echo and to log."""
        return self.verb if self.has(Trait.SECRET) else self.line.text


_WORD = r"([\w-]+)"
_NUMBERED = r"(?:(?:orders?|lines?|no\.?|number) )?#?\d{1,3}(?!\d)"
_NAME = r"([\w-]+(?: [\w-]+)?)"  # such as a seat's or a ruleset's, which people write in two words
_IN_GAME = rf"(?: (?:in|for) {_WORD})?"
_player = partial(Syntax, who="player")
_sheet = partial(_player, traits=Trait.SHEET | Trait.TIMED)
_amending = partial(_player, traits=Trait.SHEET | Trait.TIMED | Trait.YIELDS)
_timed = partial(_player, traits=Trait.TIMED)
_question = partial(_player, needs=Trust.FROM_ALONE)
_message = partial(_player, needs=Trust.EXPIRED, also=("gm",), traits=Trait.MESSAGE)
_setting = partial(_player, traits=Trait.NOT_ENGLISH | Trait.ALL_GAMES)
_anyone = partial(Syntax, who="anyone", needs=Trust.FROM_ALONE)
_enrolling = partial(_anyone, handler="enrolling.ask", traits=Trait.ENROLS)
_frame = partial(Syntax, who="", needs=Trust.FROM_ALONE)
_gm = partial(Syntax, who="gm")

COMMANDS: dict[str, Syntax] = {
    "ADD": _sheet("ADD", "add this mail's orders to your sheet"),
    "DROP": _amending(
        "DROP 2, 4", "take those lines off your sheet", pattern=rf" ({_NUMBERED}(?:(?:,| and|, and| &|) ?{_NUMBERED})*)"
    ),
    "CHANGE": _amending(
        "CHANGE 3 TO order", "replace that line", pattern=rf" ({_NUMBERED})(?: to:?| into| with|:| ->) (.+)"
    ),
    "FOR TURN": _amending("FOR TURN 5", "the lines below are for that turn", pattern=r" (\d{1,6})"),
    "UNDO": _sheet("UNDO", "restore your previous sheet"),
    "CLEAR": _sheet("CLEAR", "withdraw your sheet"),
    "PASS": _sheet("PASS", "file an empty sheet"),
    "CONFIRM": _anyone("CONFIRM", "carry out a request that was held"),
    "ORDERS": _question("ORDERS", "show your sheet", handler="questions.orders", traits=Trait.TIMED),
    "STATUS": _question(
        "STATUS [game]",
        "the deadline, and who is in",
        pattern=rf"(?: (?:of |in |for )?{_WORD})?",
        handler="questions.status",
        also=("gm", "observer"),
        traits=Trait.ALL_GAMES,
    ),
    "REPORT": _question(
        "REPORT [n]",
        "send a report again",
        pattern=r"(?: (\d{1,6}))?",
        handler="questions.report",
        also=("observer",),
        traits=Trait.COSTLY,
    ),
    "RULES": _anyone(
        "RULES [topic]",
        "the rulebook, or one part",
        pattern=r"(?: ([\w' -]{1,40}))?",
        handler="public.rules",
        traits=Trait.COSTLY,
    ),
    "HELP": _anyone("HELP", "this list", handler="public.show_help", traits=Trait.COSTLY),
    "PRESS": _message(
        "PRESS TO seat, ...", "a message, down to ENDPRESS", pattern=r" to:? (.+?):?", handler="messages.send"
    ),
    "BROADCAST": _message(
        "BROADCAST [ANONYMOUS]",
        "to all, down to ENDPRESS",
        pattern=r"( anonymous(?:ly)?)?",
        handler="messages.broadcast",
    ),
    "ENDPRESS": _frame("ENDPRESS", "end a message"),
    "WAIT": _timed("WAIT", "do not run this turn early", handler="play.wait"),
    "NOWAIT": _timed("NOWAIT", "take back WAIT", handler="play.wait"),
    "ABSENCE": _player(
        "ABSENCE date TO date",
        "no deadline on these days",
        pattern=rf" (?:from )?(.+?) (?:to|until) (.+?){_IN_GAME}",
        handler="play.absence",
        traits=Trait.NOT_ENGLISH | Trait.TIMED | Trait.ALL_GAMES,
    ),
    "DRAW": _timed("DRAW", "vote in secret to end in a draw", handler="play.draw"),
    "NODRAW": _timed("NODRAW", "take back that vote", handler="play.draw"),
    "RESIGN": _player("RESIGN", "leave the game", handler="play.resign", needs=Trust.CONFIRMED, traits=Trait.LAST),
    "SET ADDRESS": _setting(
        "SET ADDRESS address",
        "play from another address",
        pattern=rf" (?:to )?(\S+){_IN_GAME}",
        handler="settings.address",
        needs=Trust.PASSWORD,
    ),
    "SET PASSWORD": _player(
        "SET PASSWORD word",
        "choose your password",
        pattern=r" (?:to )?(.+)",
        handler="settings.password",
        needs=Trust.PASSWORD,
        also=("gm",),
        traits=Trait.NOT_ENGLISH | Trait.SECRET | Trait.ALL_GAMES,
    ),
    "SET TIMEZONE": _setting(
        "SET TIMEZONE zone",
        "such as Europe/Berlin",
        pattern=rf" (?:to )?(\S+(?: \S+)??){_IN_GAME}",
        handler="settings.timezone",
    ),
    "SET FORMAT": _setting(
        "SET FORMAT form",
        "ALL, HTML, TEXT or JSON",
        pattern=rf" (?:to )?(\w+){_IN_GAME}",
        handler="settings.report_format",
        also=("observer",),
    ),
    "SET ALIAS": _setting(
        "SET ALIAS address",
        "reply from that address too",
        pattern=r" (?:to )?(\S+@\S+)",
        handler="settings.alias",
        needs=Trust.CONFIRMED,
    ),
    "STRIKE": _player(
        "STRIKE number",
        "take a post's words out of the story; or STRIKE LAST",
        pattern=r" (?:post )?#?(\d{1,6}|last)",
        handler="play.strike",
        also=("gm",),
        traits=Trait.STORY | Trait.YIELDS,
    ),
    "WEB": _anyone("WEB", "get a link that signs you in", handler="public.web", traits=Trait.NO_GAME | Trait.YIELDS),
    "STANDINGS": _anyone(
        "STANDINGS [league]",
        "wins and ratings",
        pattern=r"(?: ([\w -]{1,40}))?",
        handler="public.show_standings",
        traits=Trait.COSTLY | Trait.NO_GAME | Trait.YIELDS,
    ),
    "STANDBY": _enrolling(
        "STANDBY [ruleset]",
        "be offered vacated seats",
        pattern=rf"(?: (?:for )?{_NAME})?",
        traits=Trait.ENROLS | Trait.YIELDS,
    ),
    "LIST": _anyone(
        "LIST",
        "the games here",
        pattern=r"(?: games)?",
        handler="public.list_games",
        traits=Trait.COSTLY | Trait.NO_GAME,
    ),
    "JOIN": _enrolling("JOIN game [seat]", "take an open seat", pattern=rf" {_WORD}(?: (?:as )?{_NAME})?"),
    "OBSERVE": _enrolling("OBSERVE game", "get the public reports", pattern=rf" {_WORD}"),
    "TAKEOVER": _enrolling("TAKEOVER game seat", "take an abandoned seat", pattern=rf" {_WORD} {_NAME}"),
    "PRACTICE": _enrolling(
        "PRACTICE ruleset [strong]",
        "play bots, with no waiting",
        pattern=r" ([\w-]+(?: [\w-]+)??)(?: (steady|strong))?",
    ),
    "STOP": _anyone("STOP", "stop observing and standing by", handler="public.stop", traits=Trait.NO_GAME),
    "SIGNON": _frame(
        "SIGNON game seat password",
        "write from any address",
        pattern=r" (\S+) (\S+) (\S+)(?: (\d{1,6}))?",
        traits=Trait.SECRET,
    ),
    "SIGNOFF": _frame("SIGNOFF", "end what SIGNON began"),
    "PAUSE": _gm("PAUSE", "stop the clock", handler="gm.pause"),
    "RESUME": _gm("RESUME", "start the clock again", handler="gm.resume"),
    "DEADLINE": _gm("DEADLINE when", "such as 2027-01-09 21:00, or +2d", pattern=r" (\+?\d.*)", handler="gm.deadline"),
    "EXTEND": _gm(
        "EXTEND time",
        "add it to the deadline, such as 2d",
        pattern=r" (?:by )?\+?(\d.*)",
        handler="gm.extend",
        traits=Trait.YIELDS,
    ),
    "RUN": _gm("RUN turn", "run that turn now", pattern=r" (?:turn )?(\d{1,6})", handler="gm.run"),
    "RELEASE": _gm("RELEASE", "send reports that are held", handler="gm.release"),
    "ANNOUNCE": _message("ANNOUNCE", "to all, down to ENDPRESS", who="gm", handler="messages.announce"),
}


def verbs_with(trait: Trait) -> tuple[str, ...]:
    return tuple(verb for verb, syntax in COMMANDS.items() if trait in syntax.traits)


OPENS_PRESS = verbs_with(Trait.MESSAGE)

_SPELLINGS = {
    "END PRESS": "ENDPRESS",
    "#END": "SIGNOFF",
    "SIGN OFF": "SIGNOFF",
    "SIGN ON": "SIGNON",
    "NO WAIT": "NOWAIT",
    "NO DRAW": "NODRAW",
    "TAKE OVER": "TAKEOVER",
    "PRACTISE": "PRACTICE",
    "DELETE": "DROP",
    "REMOVE": "DROP",
    "REPLACE": "CHANGE",
    "ORDERS FOR TURN": "FOR TURN",
    "ALIAS": "SET ALIAS",
    "ADD ADDRESS": "SET ALIAS",
    "UNSUBSCRIBE": "STOP",
    "SET TIME ZONE": "SET TIMEZONE",
} | {verb: verb for verb in COMMANDS}
# Only for some commands, since "please confirm", "please wait" and "please stop" are what robots write.
_LEAD_IN = re.compile(r"(?i)please (?=drop|delete|remove|change|replace|undo)|(?:yes|ok|okay|i)[,.!]? (?=confirm)")
_THANKS = re.compile(r"(?i)(?<=\w)[,.!]? (?:please|thanks|thank you)$")
FIRST_WORDS = frozenset(spelling.split()[0] for spelling in _SPELLINGS) | {"PLEASE", "YES", "OK", "OKAY", "I"}
# Those that no ruleset may have.
VERBS = frozenset(words.split()[0] for words, verb in _SPELLINGS.items() if Trait.YIELDS not in COMMANDS[verb].traits)
TAKE_AN_ORDER = ("ADD", "DROP")  # on their own line, as in ADD BUILD 1 Miners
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
    lead_in = _LEAD_IN.match(line.text)
    split = split_verb(line.text[lead_in.end() if lead_in else 0 :]) if len(line.text) < 300 else None
    if split is None or (line.text.endswith("?") and Trait.SECRET not in COMMANDS[split[0]].traits):
        return None
    verb, rest = split
    if verb == "SET PASSWORD":
        # As typed, so that a password with a mark that lines lose is refused, not silently changed.
        rest = " " + fold(line.raw)[fold(line.raw).upper().find("PASSWORD") + len("PASSWORD") :].strip()
    elif not COMMANDS[verb].traits & (Trait.SECRET | Trait.MESSAGE):
        rest = _THANKS.sub("", verb + rest).removeprefix(verb)
    found = _PATTERNS[verb].fullmatch(rest)
    return Command(verb, tuple((part or "").strip() for part in found.groups()), line) if found else None
