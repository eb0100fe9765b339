"""The host's own commands, each declared once: for the parser, HELP, the guard, and the mail's way in."""

import re
from collections.abc import Iterable
from enum import Flag, auto
from functools import partial
from typing import NamedTuple

from engine.lines import Line, fold
from pbem.rulesets import ruleset_names
from pbem.trust import Need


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
    MODERATED = auto()  # only for games whose results come from outside
    NOT_ENGLISH = auto()  # a line that starts so is never chat
    SECRET = auto()  # its arguments are never echoed
    YIELDS = auto()  # a ruleset may have the same verb, and then keeps it
    EMPHATIC = auto()  # it is everyday English, unless it is in capitals or has a slash
    DETAIL = auto()  # it belongs to the CREATE above it
    UNANSWERED = auto()  # it is carried out even when its writer can be sent no more answers
    LAST = auto()  # it is carried out after the mail's other commands


class Syntax(NamedTuple):
    usage: str
    help: str
    who: str  # "player", "anyone", "gm", or "" for a line that only frames others
    pattern: str = ""  # what follows the verb
    # A function under pbem.inbound.handlers. It is named, not imported, as the guard on our own mail reads this table.
    handler: str = ""
    needs: Need = Need.PLAY
    also: tuple[str, ...] = ()  # other roles that may give it
    traits: Trait = Trait.NONE

    def is_open_to(self, role: str) -> bool:
        return self.who in ("anyone", "", role) or role in self.also


class Command(NamedTuple):
    verb: str
    arguments: tuple[str, ...]
    line: Line
    body: str = ""  # of press, or CREATE's further lines
    confirmed: bool = False  # it was held, and this mail has confirmed it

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
_NUMBERS = rf"{_NUMBERED}(?:(?:,| and|, and| &|) ?{_NUMBERED})*"
_NAME = r"([\w-]+(?: [\w-]+)?)"  # such as a seat's or a ruleset's, which people write in two words
_IN_GAME = rf"(?: (?:in|for) {_WORD})?"
_player = partial(Syntax, who="player")
_sheet = partial(_player, traits=Trait.SHEET | Trait.TIMED)
_amending = partial(_player, traits=Trait.SHEET | Trait.TIMED | Trait.YIELDS)
_timed = partial(_player, traits=Trait.TIMED)
_question = partial(_player, needs=Need.NOTHING)
_message = partial(_player, needs=Need.PRESS, also=("gm",), traits=Trait.MESSAGE)
_setting = partial(_player, traits=Trait.NOT_ENGLISH | Trait.ALL_GAMES)
_anyone = partial(Syntax, who="anyone", needs=Need.NOTHING)
_enrolling = partial(_anyone, handler="enrolling.enrol", traits=Trait.ENROLS)
_lobby = partial(_player, pattern=r"(?: [\w-]+)?", traits=Trait.YIELDS | Trait.ALL_GAMES)
_detail = partial(Syntax, who="", needs=Need.NOTHING, traits=Trait.DETAIL | Trait.NO_GAME | Trait.YIELDS)
_frame = partial(Syntax, who="", needs=Need.NOTHING)
_gm = partial(Syntax, who="gm")
_moderating = partial(_gm, traits=Trait.YIELDS | Trait.MODERATED)

COMMANDS: dict[str, Syntax] = {
    "ADD": _sheet("ADD", "add this mail's orders to your sheet"),
    "DROP": _amending("DROP 2, 4", "take those lines off your sheet", pattern=rf" ({_NUMBERS})"),
    "CHANGE": _amending(
        "CHANGE 3 TO order", "replace that line", pattern=rf" ({_NUMBERED})(?: to:?| into| with|:| ->) (.+)"
    ),
    "FOR TURN": _amending("FOR TURN 5", "the lines below are for that turn", pattern=r" (\d{1,6})"),
    "UNDO": _sheet("UNDO", "restore your previous sheet"),
    "CLEAR": _sheet("CLEAR", "withdraw your sheet"),
    "PASS": _sheet("PASS", "file an empty sheet"),
    "CONFIRM": _anyone(
        "CONFIRM [1, 3]",
        "carry out what was held, and add every guess or those numbered",
        pattern=rf"(?: (?:request )?R\d{{1,9}})?(?: (?:guess(?:es)? )?(all|none|{_NUMBERS}))?",
    ),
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
        handler="play.book_absence",
        traits=Trait.NOT_ENGLISH | Trait.TIMED | Trait.ALL_GAMES,
    ),
    "ABSENCE OFF": _setting("ABSENCE OFF", "cancel your absences", pattern=_IN_GAME, handler="play.absence_off"),
    "NOTE": _player(
        "NOTE text",
        "for you alone, above your later reports until NOTE OFF",
        handler="settings.note",
        traits=Trait.EMPHATIC | Trait.YIELDS,
    ),
    "MUTE": _player(
        "MUTE seat", "get none of its press", pattern=rf" {_WORD}", handler="settings.mute", traits=Trait.YIELDS
    ),
    "UNMUTE": _player(
        "UNMUTE seat", "take back MUTE", pattern=rf" {_WORD}", handler="settings.mute", traits=Trait.YIELDS
    ),
    "DRAW": _timed("DRAW", "vote in secret to end in a draw", handler="play.draw"),
    "NODRAW": _timed("NODRAW", "take back that vote", handler="play.draw"),
    "RESIGN": _player("RESIGN", "leave the game", handler="play.resign", needs=Need.RESIGN, traits=Trait.LAST),
    "SET ADDRESS": _setting(
        "SET ADDRESS address",
        "play from another address",
        pattern=rf" (?:to )?(\S+){_IN_GAME}",
        handler="settings.address",
        needs=Need.SEAT_KEYS,
    ),
    "SET PASSWORD": _player(
        "SET PASSWORD word",
        "choose your password",
        pattern=r" (?:to )?(.+)",
        handler="settings.password",
        needs=Need.SEAT_KEYS,
        also=("gm",),
        traits=Trait.NOT_ENGLISH | Trait.SECRET | Trait.ALL_GAMES,
    ),
    "SET NAME": _setting(
        "SET NAME name", "as others know you", pattern=r" (?:to )?(.+)", handler="settings.name", needs=Need.PROFILE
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
        needs=Need.PERSON_KEYS,
    ),
    "STRIKE": _player(
        "STRIKE number",
        "take a post's words out of the story; or STRIKE LAST",
        pattern=r" (?:post )?#?(\d{1,6}|last)",
        handler="play.strike",
        also=("gm",),
        traits=Trait.STORY | Trait.YIELDS,
    ),
    "WEB": _anyone(
        "WEB",
        "get a link that signs you in",
        handler="public.web",
        traits=Trait.NO_GAME | Trait.YIELDS | Trait.UNANSWERED,
    ),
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
    "PLAY": _enrolling(
        "PLAY ruleset", "be seated with others who ask", pattern=rf" {_NAME}", traits=Trait.ENROLS | Trait.YIELDS
    ),
    "CREATE": _enrolling(
        "CREATE name ruleset",
        "make a game; under it, any of SEATS 3, SCHEDULE daily 21:00, BOTS 1, OPTION key=value, INVITE address",
        pattern=rf" (?:game )?{_WORD} {_NAME}",
        traits=Trait.ENROLS | Trait.YIELDS,
    ),
    "SEATS": _detail("SEATS 3", "under CREATE", pattern=r":? (\d{1,2})"),
    "SCHEDULE": _detail("SCHEDULE daily 21:00", "under CREATE", pattern=r":? (.*\d.*)"),
    "BOTS": _detail("BOTS 1 [strong]", "under CREATE", pattern=r":? (\d{1,2})(?: (steady|strong))?"),
    "OPTION": _detail("OPTION key=value", "under CREATE", pattern=r":? ([\w-]+) ?= ?(.+)"),
    "INVITE": _player(
        "INVITE address",
        "to a game that you made",
        pattern=r":? (\S+@.+)",
        handler="enrolling.invite",
        traits=Trait.DETAIL | Trait.YIELDS | Trait.ALL_GAMES,
    ),
    "START GAME": _lobby(
        "START GAME", "start one that you made, with bots in its empty seats", handler="enrolling.start"
    ),
    "CANCEL GAME": _lobby("CANCEL GAME", "call off one that you made", handler="enrolling.cancel"),
    "LEAVE GAME": _lobby("LEAVE GAME", "give up a seat before the start", handler="enrolling.leave"),
    "APPLY": _enrolling("APPLY", "ask to be let into a closed club", traits=Trait.ENROLS | Trait.YIELDS),
    "JOIN": _enrolling("JOIN game [seat]", "take an open seat", pattern=rf" {_WORD}(?: (?:as )?{_NAME})?"),
    "OBSERVE": _enrolling("OBSERVE game", "get the public reports", pattern=rf" {_WORD}"),
    "TAKEOVER": _enrolling("TAKEOVER game seat", "take an abandoned seat", pattern=rf" {_WORD} {_NAME}"),
    "PRACTICE": _enrolling(
        "PRACTICE ruleset [strong]",
        "play bots, with no waiting",
        pattern=r" ([\w-]+(?: [\w-]+)??)(?: (steady|strong))?",
    ),
    "STOP": _anyone(
        "STOP",
        "stop observing, standing by, and games that you are out of",
        handler="public.stop",
        traits=Trait.NO_GAME | Trait.UNANSWERED,
    ),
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
    "RESULTS": _moderating(
        "RESULTS turn", "above a result that is not in a reply", pattern=r" (\d{1,6})", handler="gm.results"
    ),
    "ROLL": _moderating("ROLL 3d6", "from the game's dice", pattern=r" (\d{0,3} ?d\d.*)", handler="gm.roll"),
    "SHUFFLE": _moderating("SHUFFLE a, b, c", "likewise", pattern=r" (.+)", handler="gm.roll"),
    "ANNOUNCE": _message("ANNOUNCE", "to all, down to ENDPRESS", who="gm", handler="messages.announce"),
}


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
_ASSENTS = "YES|OK|OKAY|I|SI|JA|OUI"
_LEAD_IN = re.compile(rf"(?i)please (?=drop|delete|remove|change|replace|undo)|(?:{_ASSENTS})[,.!]? (?=confirm)")
_THANKS = re.compile(r"(?i)(?<=\w)[,.!]? (?:please|thanks|thank you)$")
FIRST_WORDS = frozenset(spelling.split()[0] for spelling in _SPELLINGS) | {"PLEASE", *_ASSENTS.split("|")}
# Those that no ruleset may have. END is ours only before PRESS.
VERBS = frozenset(
    words.split()[0] for words, verb in _SPELLINGS.items() if Trait.YIELDS not in COMMANDS[verb].traits
) - {"END"}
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
    split = split_verb(line.text[lead_in.end() if lead_in else 0 :]) if len(line.text) < 5000 else None
    if split is None:
        return None
    verb, rest = split
    if Trait.EMPHATIC in COMMANDS[verb].traits:  # free text, which is kept as it was typed
        typed = fold(line.raw)
        text = typed[typed.upper().find(verb) + len(verb) :].lstrip(": ")
        return Command(verb, (text,), line) if text and line.text.startswith(("/", verb)) else None
    if len(line.text) >= 300 or (line.text.endswith("?") and Trait.SECRET not in COMMANDS[verb].traits):
        return None
    if verb == "SET PASSWORD":
        # As typed, so that a password with a mark that lines lose is refused, not silently changed.
        rest = " " + fold(line.raw)[fold(line.raw).upper().find("PASSWORD") + len("PASSWORD") :].strip()
    elif not COMMANDS[verb].traits & (Trait.SECRET | Trait.MESSAGE):
        rest = _THANKS.sub("", verb + rest).removeprefix(verb)
    found = _PATTERNS[verb].fullmatch(rest)
    return Command(verb, tuple((part or "").strip() for part in found.groups()), line) if found else None


def with_details(commands: Iterable[Command]) -> list[Command]:
    """Each CREATE takes the lines that describe its game as its body."""
    folded: list[Command] = []
    for command in commands:
        if command.has(Trait.DETAIL) and folded and folded[-1].verb == "CREATE":
            folded[-1] = folded[-1]._replace(body=f"{folded[-1].body}\n{command.line.text}".strip())
        else:
            folded.append(command)
    return folded
