"""The blanks in this table's commands. They check form alone; the steps look the names up."""

import re
from abc import abstractmethod
from typing import Any

from engine.forms import Order, OrderError, Problem
from engine.grammar import Grammar
from engine.lines import Line
from engine.slots import Fault, Reading, Slot, Words, phrase
from games.fading_suns.actions import Action, Entry, Goal, Persona
from games.fading_suns.handfuls import Handful, read_handful
from games.fading_suns.post import same_name
from games.fading_suns.tables import Tables

LONGEST_NAME = 40
LONGEST_NOTE = 200
MOST_MODIFIERS = 8
LARGEST_MODIFIER = 99

_LETTERS = r"[^\W\d_](?:[^\W\d_]|[ './&-])*"
_TRAIT = re.compile(rf"({_LETTERS})(?:\( ?({_LETTERS})\))?")
_NAME = re.compile(r"[^\W_][\w '.()-]*")
_ENTRY = re.compile(r"(.+?)(?: to | at )?[ :=]*(-?[0-9]+)(?: ?(?:d|dice|die))?", re.IGNORECASE)
_LAST_MODIFIER = re.compile(r"(?:\+ ?)?([+-]) ?([0-9]+)$")
_PADDING = re.compile(r"^(?:my|his|her|their|its|an?) |,? at$|,$", re.IGNORECASE)  # "my rapier at -2"
_ARTICLE = re.compile(r"^(?:my|an?) ", re.IGNORECASE)
_LIST = re.compile(r", (?:and )?| and | & ", re.IGNORECASE)


class Phrase(Slot):
    """A slot that is read from its words as one text."""

    expected: str
    numeric = False  # a text that starts with a word was not meant for it

    @abstractmethod
    def value(self, text: str) -> Any:
        """None if the text is something else; OrderError if it is plainly meant for this slot, but wrong."""

    def read(self, words: Words, view: Any) -> Reading | None:
        text = phrase(words)
        try:
            value = self.value(text)
        except OrderError:
            return None
        return None if value is None else (value, text)

    def fault(self, words: Words, view: Any) -> Fault:
        try:
            self.value(phrase(words))
        except OrderError as error:
            return Fault(3, str(error))
        sureness = 0 if self.numeric and words[0].rstrip(":").isalpha() else 1
        return Fault(sureness, f'"{phrase(words)}" is not {self.expected}.')


class _WithTables(Phrase):
    def __init__(self, tables: Tables) -> None:
        self.tables, self.limits = tables, tables.limits


def _split_modifiers(text: str) -> tuple[str, tuple[int, ...]]:
    modifiers: list[int] = []
    while (found := _LAST_MODIFIER.search(text)) and found.start():
        modifiers.insert(0, int(found[1] + found[2]))
        text = text[: found.start()].rstrip()
        if len(modifiers) > MOST_MODIFIERS or abs(modifiers[0]) > LARGEST_MODIFIER:
            raise OrderError(f"A roll takes up to {MOST_MODIFIERS} modifiers, of {LARGEST_MODIFIER} or less each.")
    return text, tuple(modifiers)


def _short(name: str) -> str:
    if len(name) > LONGEST_NAME:
        raise OrderError(f'"{name}" is too long for a name; keep it within {LONGEST_NAME} characters.')
    return name


def _trait_name(text: str) -> str | None:
    """With a speciality spelt one way: "Perform (lute)"."""
    found = _TRAIT.fullmatch(text.strip())
    return found and _short(found[1].strip() + (f" ({found[2].strip()})" if found[2] else ""))


def is_trait_name(text: str) -> bool:
    return len(text) <= LONGEST_NAME and _TRAIT.fullmatch(text) is not None and text == text.strip()


class OneName(Phrase):
    expected = "a name"

    def value(self, text: str) -> str | None:
        return text if _NAME.fullmatch(text) or _TRAIT.fullmatch(text) else None


class CharacterName(OneName, _WithTables):
    def value(self, text: str) -> str | None:
        if "+" in text:
            raise OrderError(self.tables.example('The name comes last, as in "/roll Dexterity + Melee for Estaban".'))
        return super().value(text)


class NameList(Phrase):
    expected = "a list of names parted by commas"

    def value(self, text: str) -> tuple[str, ...] | None:
        names = tuple(_LIST.split(text))
        return names if all(map(_NAME.fullmatch, names)) else None


class NewName(Phrase):
    """A name, and after a comma a description."""

    expected = "a name made of letters, digits, spaces and hyphens"

    def value(self, text: str) -> Persona | None:
        name, _, description = text.partition(",")
        if len(description) > LONGEST_NOTE:
            raise OrderError(f"Keep the description within {LONGEST_NOTE} characters, and tell the rest in prose.")
        return Persona(_short(name), description.strip()) if _NAME.fullmatch(name) else None


class TraitLevel(_WithTables):
    expected = 'a trait and its level, such as "Melee 7" or "Perform (lute) 7"'

    def value(self, text: str) -> Entry | None:
        found = _ENTRY.fullmatch(text)
        if not found or not (name := _trait_name(found[1])):
            return None
        if not 0 <= int(found[2]) <= self.limits.level:
            raise OrderError(f"{name} must be from 0 to {self.limits.level}; a human's traits run from 1 to 10.")
        return Entry(name[0].upper() + name[1:], int(found[2]))


class WeaponDice(_WithTables):
    expected = 'a weapon and its dice, such as "axe 6"'

    def value(self, text: str) -> Entry | None:
        weapons = self.tables.weapons
        text = same_name(text, weapons) or _ARTICLE.sub("", text)
        if known := same_name(text, weapons):
            return Entry(known, weapons[known].dice)
        if same_name(text.lower().partition(" and ")[0], weapons):
            return None  # two weapons, where "ball and chain 5" is one
        found = _ENTRY.fullmatch(text)
        if not found or not (name := _trait_name(found[1])):
            return None
        if not 1 <= int(found[2]) <= self.limits.damage_dice:
            raise OrderError(f"A weapon has from 1 to {self.limits.damage_dice} dice.")
        return Entry(name, int(found[2]))


class Sum(Phrase):
    """Names joined by plus signs, then modifiers."""

    def __init__(self, expected: str) -> None:
        self.expected = expected

    def value(self, text: str) -> Goal | None:
        text, modifiers = _split_modifiers(text)
        names = [_trait_name(part) for part in re.split("[+,]", _PADDING.sub("", text))]
        if not all(names) or text.lower().startswith("for "):
            return None
        return Goal(tuple(filter(None, names)), modifiers)


class BareGoal(Phrase):
    expected = "a goal number"
    numeric = True

    def value(self, text: str) -> tuple[int, ...] | None:
        text, modifiers = _split_modifiers(text)
        return (int(text), *modifiers) if re.fullmatch("[0-9]{1,2}", text) else None


class PlainDice(_WithTables):
    expected = 'dice, such as "3d6+2" or "4d6kh3"'
    numeric = True

    def value(self, text: str) -> Handful | None:
        text, modifiers = _split_modifiers(re.split("(?i) (?:for|to) ", text)[0])  # what they are for is a remark
        return read_handful(text, sum(modifiers), self.limits)


class Command(Phrase):
    """Another command, with or without its slash."""

    expected = 'a command. To write in secret, put "/secret" on a line of its own and your words below it'

    def __init__(self, grammar: Grammar[Action]) -> None:
        self.grammar = grammar

    def value(self, text: str) -> Action | None:
        read = self.grammar.read(None, Line(0, text, text.removeprefix("/")))
        if isinstance(read, Problem):
            raise OrderError(read.message)
        return read.action if isinstance(read, Order) else None
