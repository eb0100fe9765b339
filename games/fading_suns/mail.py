"""Parting a mail into prose and commands.

An order's text is what its writer typed, not a canonical spelling: it is the post's record, and reads back the same.
"""

import re
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeAlias

from msgspec.structs import replace

from engine.forms import Order, Parsed, Problem
from engine.grammar import LONGEST_ORDER, Grammar
from engine.lines import Line, fold, read_line
from engine.names import either, names_of
from games.fading_suns.actions import Action, OutOfCharacter, Say
from games.fading_suns.corrections import respelt
from games.fading_suns.orders import GRAMMAR, WHISPER_VERBS, grammar_of
from games.fading_suns.phrasing import reworded
from games.fading_suns.queries import QUERIES
from games.fading_suns.slots import LONGEST_NOTE
from games.fading_suns.tables import tables_of

_VERBS = (*GRAMMAR.verbs, *QUERIES.verbs)
_HOSTS_VERBS = ("help", "keep", "rules", "status", "strike")  # only so that a slip for one is named rightly
_KNOWN = f"(?:{'|'.join(_VERBS)})\\b"
# Phones put a space after the slash. Taking that for prose would publish a whisper.
_ENDS_IN_DICE = re.compile(r"\b[0-9]*d[0-9]+(?:[kd][hl]?[0-9]*)?$", re.IGNORECASE)
_COMMAND = re.compile(rf"/(?=[^\W\d_])|[/\\] ?(?={_KNOWN})", re.IGNORECASE)
_STILL_MARKED = re.compile(rf"[;:(\[{{</] ?/{_KNOWN}", re.IGNORECASE)
_WHISPER_WITH_WORDS = re.compile(r"(\W*(?:please |i )?whisper:? [^:]+):(.*)", re.IGNORECASE)
_OUT_OF_CHARACTER = re.compile(r"ooc\b[*_:,.!]*(.*)", re.IGNORECASE)
_WHISPER_WITH_NO_SLASH = re.compile(r"(?i)[(\[]?whisper:? (?:to )?(?:the )?(\w+)(?:[\w ,'-]{0,60}[:)\]].*|,[\w ,]*)?")
_LIST = re.compile(r"\W*(?:secret /?)?(?:characteristic|stat|skill|power|weapon)s?\b", re.IGNORECASE)
_CLOSING = {"(": ")", "[": "]", "{": "}", "<": ">"}
_MOST_WRAPS = 10

_Read: TypeAlias = Order[Action] | Problem | None


def read_mail(lines: Iterable[Line], names: Iterable[str], house_rules: str = "", free: bool = True) -> Parsed[Action]:
    """`names` are those of the seats and characters that a whisper might be meant for. Unless `free`, a
    command that fits its form as typed is not reworded.
    """
    parsed: Parsed[Action] = Parsed()
    prose: list[Line] = []
    queue = deque(lines)
    listeners = {word for name in names for word in re.findall(r"\w+", name.lower())}
    read_command = partial(_read_command, house_rules=house_rules, free=free)
    allowed = tables_of(house_rules).limits.commands + 1  # one too many is enough to refuse the mail
    while queue and allowed:
        line = queue.popleft()
        if slip := _slip(line, listeners):
            parsed.problems.append(slip)
        elif not _COMMAND.match(line.text):
            prose.append(line)
        elif read := _read_with_neighbours(line, queue, read_command):
            parsed.orders += _said(prose)
            prose = []
            allowed -= 1
            if isinstance(read, Order):
                parsed.orders.append(read)
            else:
                parsed.problems.append(read)
    parsed.orders += _said(prose)
    return parsed


def _slip(line: Line, listeners: set[str]) -> Problem | None:
    """A line that was surely meant as a command, and would otherwise be posted."""
    typed = line.raw.strip()
    if _STILL_MARKED.match(plain := fold(typed)):
        message = "To use this command, remove the mark before its slash. To quote it, put a word before it."
        return Problem(line.number, typed, message, plain[1:].strip().removesuffix(_CLOSING.get(plain[0], "")))
    if (found := _WHISPER_WITH_NO_SLASH.fullmatch(line.text)) and found[1].lower() in listeners:
        message = 'A whisper begins with a slash: "/whisper". If this line is prose, word it another way.'
        return Problem(line.number, typed, message, f"/{typed}" if typed[0].isalpha() else "")
    return None


def _said(lines: list[Line]) -> list[Order[Action]]:
    text = "\n".join(line.raw.rstrip() for line in lines).strip("\n")
    return [Order(Say(text), text, next(line.number for line in lines if line.raw.strip()))] if text else []


def _read_with_neighbours(line: Line, queue: deque[Line], read_command: Callable[[Line], _Read]) -> _Read:
    """Words after a whisper's colon become the next line, and a list that a mail client wrapped is joined again."""
    if _OUT_OF_CHARACTER.match(line.text.lstrip("/\\ ")) and (found := _OUT_OF_CHARACTER.search(line.raw)):
        return Order(OutOfCharacter(found[1].strip() or None), line.raw.strip(), line.number)  # marks and all
    if found := _WHISPER_WITH_WORDS.fullmatch(line.raw.strip()):
        queue.appendleft(read_line(found[2].strip(), line.number))
        line = read_line(found[1], line.number)
    read = read_command(line)
    if isinstance(read, Problem) and _LIST.match(line.text):
        joined = line.raw.strip()
        for taken in range(min(len(queue), _MOST_WRAPS)):
            if not queue[taken].text or _COMMAND.match(queue[taken].text):
                break
            joined += " " + queue[taken].raw.strip()
            if isinstance(whole := read_command(read_line(joined, line.number)), Order):
                for _ in range(taken + 1):
                    queue.popleft()
                return whole
    return read


def _read_command(line: Line, house_rules: str, free: bool) -> _Read:
    """None for a query, which is the host's to answer."""
    typed, grammar = line.raw.strip(), grammar_of(house_rules)
    bare = replace(line, text=_COMMAND.sub("", line.text, count=1))
    if _ENDS_IN_DICE.search(bare.text) and re.search(rf"{re.escape(bare.text.split()[-1])} ?!", typed):
        bare = replace(bare, text=f"{bare.text}!")  # that is no exclamation: the dice explode
    verb = re.split("[ ,]", bare.text)[0].lower().removesuffix(":")
    read: Order[Any] | Problem | None = None
    if verb in QUERIES.verbs:
        read = QUERIES.read(None, bare)
    elif len(bare.text) <= LONGEST_ORDER and (plain := reworded(bare.text, tables_of(house_rules))):
        read = grammar.read(None, replace(bare, text=plain))
    if verb in grammar.verbs and not (free and isinstance(read, Order)):
        as_typed = grammar.read(None, bare)
        read = as_typed if isinstance(as_typed, Order) else read or as_typed
    if read is None:
        return _unknown(line, verb, grammar)
    if isinstance(read, Problem):
        return Problem(line.number, typed, _with_examples(read.message, grammar))
    if not isinstance(read.action, Action):
        return None
    if _COMMAND.match(line.comment):
        return Problem(line.number, typed, "Give each command a line of its own.")
    if len(line.comment) > LONGEST_NOTE:
        return Problem(line.number, typed, f"Keep a remark within {LONGEST_NOTE} characters, and tell more in prose.")
    return Order(replace(read.action, remark=line.comment), typed, line.number)


def _with_examples(message: str, grammar: Grammar[Action]) -> str:
    """The grammar's forms lack the slash, and an example is easier to copy."""
    cause, _, usages = message.partition("Write it as: ")
    meant = [form for form in (*grammar.reference, *QUERIES.reference) if form.usage in usages.split("  or  ")]
    forms = [f'/{form.usage}, as in "/{form.example}"' for form in meant]
    return f"{cause}Write {'; or '.join(forms)}." if forms else message


def _unknown(line: Line, verb: str, grammar: Grammar[Action]) -> Problem:
    typed = line.raw.strip()
    if verb in grammar.hints:
        return Problem(
            line.number, typed, grammar.hints[verb], respelt(typed, verb, "whisper") if verb in WHISPER_VERBS else ""
        )
    own = (form.verbs[0].lower() for form in (*grammar.reference, *QUERIES.reference))
    verbs = names_of((*own, *(other for other in _HOSTS_VERBS if other != verb)))
    if near := verbs.matches(verb) or verbs.suggest(verb):
        message = f'There is no command "/{verb}". Did you mean {either([f"/{name}" for name in near])}?'
        return Problem(line.number, typed, message, "" if near[1:] else respelt(typed, verb, near[0]), misspelt=True)
    message = f'There is no command "/{verb}". "/help" lists them. A line of prose must not start with a slash.'
    return Problem(line.number, typed, message)
