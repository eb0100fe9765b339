"""Keeps the promise that no line of ours is an order, should a mail client hand it back unmarked."""

import re
from typing import Any

from engine.lines import fold, read_line
from engine.ruleset import AnyRuleset
from pbem.mail_commands import FIRST_WORDS, TAKE_AN_ORDER, read_command, split_verb

PREFIX = ": "  # no order or command starts with this, and the parser never strips it

_FIRST_WORD = re.compile(r"(?:[^\w;|:/#]|[_§Øü]|\d{1,3}(?=[.):]|\s+-):?|[a-z](?=[.)])|[oxX]\b)*+([/#]?[^\W_]+)")
_FILED = re.compile(r"\d+\. ok: ")  # most of a receipt. The reader and the commands take no such line


def _first_word(text: str) -> str:
    """After any bullet."""
    found = _FIRST_WORD.match(text if text.isascii() else fold(text[:200]))
    return found[1] if found else ""


class Guard:
    def __init__(self, ruleset: AnyRuleset | None = None, view: Any = None, english: bool = True) -> None:
        """Reading free English is too slow for whole reports. The tests and `doctor` try their templates for that."""
        self._view = view
        self._grammars = []
        if ruleset and not ruleset.prose:
            self._grammars = [ruleset.grammar] if view is not None else []
            self._grammars += [ruleset.queries] if ruleset.queries else []
        self._verbs = {verb.upper() for verb in ruleset.grammar.verbs} if ruleset and not ruleset.prose else set()
        self._tests = [test for grammar in self._grammars for test in grammar.starts(view)]
        self._readers = [grammar.reader(view) for grammar in self._grammars if grammar.free and english]
        self._starters = {"": False}
        self._judged: dict[str, bool] = {}

    def could_be_order(self, text: str) -> bool:
        """Judged quickly, by its words alone."""
        return self._starts_like_one(text) or any(reader.might_read(text) for reader in self._readers)

    def _starts_an_order(self, word: str) -> bool:
        return any(test(word) for test in self._tests)

    def _starts_like_one(self, text: str) -> bool:
        word = _first_word(text)
        if word not in self._starters:
            is_ours = word in self._verbs or word.upper() in FIRST_WORDS or word[0] in "/#"
            self._starters[word] = is_ours or self._starts_an_order(word)
        return self._starters[word]

    def is_order(self, text: str) -> bool:
        if not (self._readers or self._starts_like_one(text)) or _FILED.match(text):
            return False
        text = " ".join(text.split())  # so that a table's row is judged once for both forms of a mail
        if text not in self._judged:
            self._judged[text] = (self._starts_like_one(text) and self._is_one_by_its_start(text)) or any(
                reader.might_read(text) and reader.accepts(read_line(text).text) for reader in self._readers
            )
        return self._judged[text]

    def _is_one_by_its_start(self, text: str) -> bool:
        line = read_line(text)
        word = line.text.partition(" ")[0]
        verb, rest = split_verb(line.text) or ("", "")
        grammars = self._grammars if self._starts_an_order(_first_word(text)) else ()
        return (
            (verb in TAKE_AN_ORDER and self.is_order(rest.lstrip(": ")))
            or word in self._verbs  # in capitals it is half an order, which a re-wrapped line could complete
            or (word[:1] == "/" and word[1:2].isalpha())
            or read_command(line) is not None
            or any(grammar.accepts(self._view, line) for grammar in grammars)
        )

    def __call__(self, text: str) -> str:
        """What must stand before the text."""
        return PREFIX if self.is_order(text) else ""
