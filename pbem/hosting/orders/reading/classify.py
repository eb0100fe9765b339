"""What one line is, for one seat: an order, a command, a query, a fault or chat."""

import re
import time
from typing import Any

from msgspec.structs import replace
from sqlmodel import select

from engine.english import hangs_on_the_line_above, is_not_meant
from engine.forms import Order, Parsed, Problem
from engine.grammar import LONGEST_ORDER
from engine.lines import Line, fold, read_line
from engine.names import Names
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import faults
from pbem.hosting.orders.reading.wraps import Reads
from pbem.hosting.sending.press import ANONYMOUS
from pbem.hosting.service import Work
from pbem.mail_commands import COMMANDS, Command, Syntax, Trait, read_command, split_verb
from pbem.reports.rulebook import rules_source
from pbem.rulesets import ruleset_names
from pbem.store.schema import Game, Seat

MOST_DIAGNOSED = 60
_GUESSING_SECONDS = 1.5  # of CPU, out of the budget for a mail. A line takes a hundredth of it
_WORD = re.compile(r"[a-z0-9à-ÿ]+|[^\W\d_a-zà-ÿ]+")  # a name may stand in a script that has no spaces


def is_emphatic(line: Line) -> bool:
    """A slash or capitals show that a word such as "join" is not just English."""
    return line.text.startswith(("/", "#")) or line.text.partition(" ")[0].isupper()


def is_chat(work: Work, command: Command, hosted: HostedGame | None = None) -> bool:
    """Whether a line that fits a command is only English: "Join me", "Rules are rules"."""
    first = (command.arguments or ("",))[0]
    if command.verb in ("PLAY", "CREATE"):  # which some games have as orders
        rulesets, named = Names(ruleset_names()), command.arguments[-1]
        return not (rulesets.is_whole(named) or rulesets.is_near(named))
    if is_emphatic(command.line):
        return False
    if command.verb in ("MUTE", "UNMUTE") and hosted:
        return not Names([ANONYMOUS, *(seat.name for seat in hosted.players)]).matches(first)
    if command.verb in ("STATUS", "STANDINGS") and first:
        return (
            first.lower() not in work.session.exec(select(Game.name if command.verb == "STATUS" else Game.league)).all()
        )
    if command.verb in ("STANDBY", "APPLY") and not first:
        return False
    if command.has(Trait.ENROLS) or command.line.text[:5].lower() == "sign ":
        names = Names(
            ruleset_names() if command.verb in ("PRACTICE", "STANDBY") else work.session.exec(select(Game.name)).all()
        )
        return not (names.matches(first) or names.suggest(first))
    try:
        if command.verb == "RULES" and first and not Names(ruleset_names()).find(first.split()[0]):
            return hosted is None or not rules_source(hosted.templates, hosted.ruleset, first)
    except PbemError:
        return True
    return False


def fits(syntax: Syntax, hosted: HostedGame) -> bool:
    """Whether such a game has that command at all."""
    kinds = {Trait.STORY: hosted.pace.is_story, Trait.MODERATED: hosted.ruleset.is_moderated}
    return all(is_one for trait, is_one in kinds.items() if trait in syntax.traits)


class Classifier:
    def __init__(self, hosted: HostedGame, seat: Seat) -> None:
        self.hosted, self.seat, self.ruleset = hosted, seat, hosted.ruleset
        self.view = hosted.view(seat) if hosted.game.step_id and seat.role == "player" else None
        self.prose = self.ruleset.prose and self.view is not None
        self._parsed: dict[str, Parsed[Any]] = {}
        self._explained: dict[str, Parsed[Any]] = {}
        self._faults = self._guesses = 0
        self._spent = 0.0

    def why(self, name: str, /, **facts: Any) -> str:
        return faults.worded(self.hosted.templates, name, **facts)

    def parse(self, text: str) -> Parsed[Any]:
        if text not in self._parsed:
            self._parsed[text] = self._parse(read_line(text, may_guess=False))
        return self._parsed[text]

    def explain(self, text: str) -> Parsed[Any]:
        """The same, with a guess for a line that gives no order."""
        parsed = self.parse(text)
        has_room = self._guesses < MOST_DIAGNOSED and self._spent < _GUESSING_SECONDS
        may_hold_more = parsed.problems or parsed.chat or (parsed.orders and ";" in text)
        if text not in self._explained and has_room and may_hold_more and not self.prose:
            began = time.thread_time()
            self._explained[text] = self.parse_lines([read_line(text)])
            self._spent += time.thread_time() - began
            self._guesses += bool(self._explained[text].problems)
        return self._explained.get(text, parsed)

    def is_strict(self, text: str) -> bool:
        """Whether it is an order in its form's own word order, which no line of our mail is."""
        grammar, line = self.ruleset.grammar, read_line(text)
        return bool(grammar.read_back(self.view, line)) or grammar.accepts(self.view, line)

    def is_good(self, line: Line) -> bool:
        """Whether the grammar takes it. Unlike `parse`, this works out no fault."""
        grammar = self.ruleset.grammar
        may_be_free = grammar.free and len(line.text) <= LONGEST_ORDER
        return grammar.accepts(self.view, line) or (may_be_free and grammar.reader(self.view).accepts(line.text))

    def _parse(self, line: Line) -> Parsed[Any]:
        """Working out what is wrong with a line costs far more than reading a good one."""
        grammar = self.ruleset.grammar
        if self._faults < MOST_DIAGNOSED or self.prose or self.is_good(line):
            parsed = self.parse_lines([line])
            self._faults += bool(parsed.problems)
            return parsed
        if line.text.partition(" ")[0].lower() not in grammar.verbs:
            return Parsed(chat=[line])
        return Parsed(problems=[Problem(line.number, line.text, self.why("unexplained", most=MOST_DIAGNOSED))])

    def parse_lines(self, lines: list[Line]) -> Parsed[Any]:
        if self.view is None:
            return Parsed(chat=lines)
        parsed = self.ruleset.parse(self.view, lines)
        parsed.problems = [replace(it, message=faults.message_of(self.hosted.templates, it)) for it in parsed.problems]
        return parsed

    def is_prose(self, text: str) -> bool:
        return self.prose and not text.lstrip().startswith("/")

    def command(self, line: Line) -> Command | None:
        command = read_command(line)
        if command is None or (self.is_prose(line.raw) and command.verb not in ("ENDPRESS", "SIGNOFF")):
            return None
        if not fits(command.syntax, self.hosted):
            return None
        if command.has(Trait.YIELDS) and self.is_rulesets_verb(line):
            return None
        if command.syntax.who == "gm" and self.seat.role != "gm":
            return None
        return None if is_chat(self.hosted.work, command, self.hosted) else command

    def is_rulesets_verb(self, line: Line) -> bool:
        """In a running game it keeps its meaning there, as a verb of the grammar or as English for one."""
        word, queries = line.text.removeprefix("/").partition(" ")[0].lower(), self.ruleset.queries
        if self.view is None or line.text.upper().split()[1:2] == ["GAME"]:
            return False
        if word in self.ruleset.grammar.verbs or bool(queries and word in queries.verbs):
            return True
        syntax = COMMANDS[(split_verb(line.text) or ("DROP",))[0]]
        return not (self.prose or syntax.traits & (Trait.SHEET | Trait.EMPHATIC)) and self.is_good(line)

    def query(self, line: Line) -> Order[Any] | Problem | None:
        queries, text = self.ruleset.queries, line.text.removeprefix("/").rstrip("?")
        if queries is None or self.is_prose(line.raw) or text.partition(" ")[0].lower() not in queries.verbs:
            return None
        return queries.read(self.view, read_line(text))

    def is_order(self, text: str) -> bool:
        return not self.is_prose(text) and bool(self.parse(text).orders)

    def ends_in_order(self, text: str) -> bool:
        """Whether a few words at its start, and no denial or doubt, are all that keep a line from being an order."""
        words = [] if is_not_meant(text) else text.split()
        starts = [at for at, word in enumerate(words[:4]) if at and word.lower() in self.ruleset.grammar.verbs]
        return any(self.is_order(" ".join(words[at:])) for at in starts)

    def names_in(self, text: str) -> list[str]:
        """Its words that name something in the game, or a seat."""
        reader, seats = self.ruleset.grammar.reader(self.view), {seat.name.lower() for seat in self.hosted.players}
        return [
            word for word in _WORD.findall(text.lower()) if word in seats or (len(word) > 3 and reader.is_name(word))
        ]

    def governs(self, text: str, below: str) -> bool:
        """Whether a line that we cannot read, in any language, may put a condition on those below it."""
        line = read_line(text).text
        is_indented = below.strip() and len(below) - len(below.lstrip()) > len(text) - len(text.lstrip())
        introduces = line.endswith((":", "->", "=>")) or fold(text).endswith("...") or bool(is_indented)
        if self.view is None or len(line) > LONGEST_ORDER or not (introduces or line.endswith(",")):
            return False
        reader, names = self.ruleset.grammar.reader(self.view), self.names_in(line)
        unknown = [word for word in _WORD.findall(line.lower()) if word not in names and not reader.knows(word)]
        is_greeting = not introduces and (len(unknown) < 2 or set(names) <= {self.seat.name.lower()})
        return bool(names and unknown) and not is_greeting

    def hangs_on_an_order(self, text: str) -> bool:
        """Whether it is no line of its own, but finishes the order above it or takes that back."""
        if not text or len(text) > LONGEST_ORDER or self.gives(text) in (Reads.ORDER, Reads.COMMAND):
            return False
        reader, words = self.ruleset.grammar.reader(self.view), text.lower().replace(",", "").split()
        adds_to_it = text.startswith(("and ", "with ", "plus ")) and all(map(reader.knows, words))
        return hangs_on_the_line_above(text) or (adds_to_it and any(map(reader.is_name, words)))

    def gives(self, text: str) -> Reads:
        """It does not tell a faulty order from chat, which would take a guess."""
        if self.is_order(text):
            return Reads.ORDER
        line = read_line(text)
        query = self.query(line)
        if isinstance(query, Order):
            return Reads.ORDER
        if self.command(line):
            return Reads.COMMAND
        return Reads.FAULTY if query else Reads.CHAT

    def reads(self, text: str) -> Reads:
        gives = self.gives(text)
        return (
            Reads.FAULTY if gives is Reads.CHAT and not self.is_prose(text) and self.explain(text).problems else gives
        )

    def is_meant(self, text: str) -> bool:
        """Whether a faulty line is more than a sentence that happens to start with a verb."""
        problems = self.parse(text).problems
        return is_emphatic(read_line(text)) or any(problem.misspelt for problem in problems)
