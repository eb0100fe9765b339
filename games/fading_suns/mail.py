"""Parting a mail into prose and commands.

An order's text is what its writer typed, not a canonical spelling: it is the post's record, and reads back the same.
"""

import re
from collections import deque
from collections.abc import Iterable

from msgspec.structs import replace

from engine.grammar import Order, Parsed, Problem
from engine.lines import Line, fold, read_line
from engine.names import either, names_of
from games.fading_suns.actions import Action, Say
from games.fading_suns.orders import GRAMMAR
from games.fading_suns.queries import QUERIES
from games.fading_suns.slots import LONGEST_NOTE

_VERBS = (*GRAMMAR.verbs, *QUERIES.verbs)
_KNOWN = f"(?:{'|'.join(_VERBS)})\\b"
# Phones put a space after the slash. Taking that for prose would publish a whisper.
_COMMAND = re.compile(rf"/(?=[^\W\d_])|[/\\] ?(?={_KNOWN})", re.IGNORECASE)
_STILL_MARKED = re.compile(rf"[;:(\[{{</] ?/{_KNOWN}", re.IGNORECASE)
_WHISPER_WITH_WORDS = re.compile(r"(\W*whisper:? [^:]+):(.*)", re.IGNORECASE)
_WHISPER_WITH_NO_SLASH = re.compile(r"(?i)[(\[]?whisper:? (?:to )?(?:the )?(\w+)(?:[\w ,'-]{0,60}[:)\]].*|,[\w ,]*)?")
_LIST = re.compile(r"\W*(?:secret /?)?(?:characteristic|stat|skill|power|weapon)s?\b", re.IGNORECASE)
_FORMS = (*GRAMMAR.reference, *QUERIES.reference)
_MOST_WRAPS = 10


def read_mail(lines: Iterable[Line], names: Iterable[str]) -> Parsed[Action]:
    """`names` are those of the seats and characters that a whisper might be meant for."""
    parsed: Parsed[Action] = Parsed()
    prose: list[Line] = []
    queue = deque(lines)
    listeners = {word for name in names for word in re.findall(r"\w+", name.lower())}
    while queue:
        line = queue.popleft()
        if slip := _slip(line, listeners):
            parsed.problems.append(Problem(line.number, line.raw.strip(), slip))
        elif not _COMMAND.match(line.text):
            prose.append(line)
        elif read := _read_with_neighbours(line, queue):
            parsed.orders += _said(prose)
            prose = []
            if isinstance(read, Order):
                parsed.orders.append(read)
            else:
                parsed.problems.append(read)
    parsed.orders += _said(prose)
    return parsed


def _slip(line: Line, listeners: set[str]) -> str | None:
    """A line that was surely meant as a command, and would otherwise be posted."""
    if _STILL_MARKED.match(fold(line.raw)):
        return "To use this command, remove the mark before its slash. To quote it, put a word before it."
    if (found := _WHISPER_WITH_NO_SLASH.fullmatch(line.text)) and found[1].lower() in listeners:
        return 'A whisper begins with a slash: "/whisper". If this line is prose, word it another way.'
    return None


def _said(lines: list[Line]) -> list[Order[Action]]:
    text = "\n".join(line.raw.rstrip() for line in lines).strip("\n")
    return [Order(Say(text), text, next(line.number for line in lines if line.raw.strip()))] if text else []


def _read_with_neighbours(line: Line, queue: deque[Line]) -> Order[Action] | Problem | None:
    """Words after a whisper's colon become the next line, and a list that a mail client wrapped is joined again."""
    if found := _WHISPER_WITH_WORDS.fullmatch(line.raw.strip()):
        queue.appendleft(read_line(found[2].strip(), line.number))
        line = read_line(found[1], line.number)
    read = _read_command(line)
    if isinstance(read, Problem) and _LIST.match(line.text):
        joined = line.raw.strip()
        for taken in range(min(len(queue), _MOST_WRAPS)):
            if not queue[taken].text or _COMMAND.match(queue[taken].text):
                break
            joined += " " + queue[taken].raw.strip()
            if isinstance(whole := _read_command(read_line(joined, line.number)), Order):
                for _ in range(taken + 1):
                    queue.popleft()
                return whole
    return read


def _read_command(line: Line) -> Order[Action] | Problem | None:
    """None for a query, which is the host's to answer."""
    typed = line.raw.strip()
    bare = replace(line, text=_COMMAND.sub("", line.text, count=1))
    verb = re.split("[ ,]", bare.text)[0].lower().removesuffix(":")
    read = (QUERIES if verb in QUERIES.verbs else GRAMMAR).read(None, bare) if verb in _VERBS else None
    if read is None:
        return Problem(line.number, typed, GRAMMAR.hints.get(verb) or _unknown(verb))
    if isinstance(read, Problem):
        return Problem(line.number, typed, _with_examples(read.message))
    if not isinstance(read.action, Action):
        return None
    if _COMMAND.match(line.comment):
        return Problem(line.number, typed, "Give each command a line of its own.")
    if len(line.comment) > LONGEST_NOTE:
        return Problem(line.number, typed, f"Keep a remark within {LONGEST_NOTE} characters, and tell more in prose.")
    return Order(replace(read.action, remark=line.comment), typed, line.number)


def _with_examples(message: str) -> str:
    """The grammar's forms lack the slash, and an example is easier to copy."""
    cause, _, usages = message.partition("Write it as: ")
    forms = [f'/{form.usage}, as in "/{form.example}"' for form in _FORMS if form.usage in usages.split("  or  ")]
    return f"{cause}Write {'; or '.join(forms)}." if forms else message


def _unknown(verb: str) -> str:
    verbs = tuple(form.verbs[0].lower() for form in _FORMS)
    if near := names_of(verbs).matches(verb) or names_of(verbs).suggest(verb):
        return f'There is no command "/{verb}". Did you mean {either([f"/{name}" for name in near])}?'
    return f'There is no command "/{verb}". "/help" lists them. A line of prose must not start with a slash.'
