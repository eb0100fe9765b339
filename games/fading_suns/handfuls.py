"""Plain dice, in the notation that other tables use: 3d6, d%, 4dF, 4d6kh3, 2d20kl1, 4d6dl1 and 3d6! to explode."""

import re

from msgspec import Struct

from engine.dice import Stream
from engine.forms import OrderError
from games.fading_suns.tables import Limits

FUDGE_SIDES = 3
_NOTATION = re.compile(
    r"(?P<count>[0-9]{0,9}) ?d ?(?P<sides>[0-9]{1,9}|f|%) ?(?P<explodes>!|explode|exploding)? ?"
    r"(?:(?P<rule>kh|kl|k|dh|dl|d) ?(?P<some>[0-9]{0,9}) ?)?(?P<explodes_too>!)?",
    re.IGNORECASE,
)


class Handful(Struct, frozen=True):
    count: int
    sides: int
    modifier: int
    fudge: bool = False  # each die shows -1, 0 or 1
    explodes: bool = False  # a die that shows its highest face brings another
    rule: str = ""  # kh, kl, dh or dl: keep or drop the highest or the lowest
    some: int = 0  # how many the rule keeps or drops

    @property
    def is_plain(self) -> bool:
        return not (self.fudge or self.explodes or self.rule)

    @property
    def notation(self) -> str:
        rule = f"{self.rule}{self.some}" if self.rule else ""
        return f"{self.count}d{'F' if self.fudge else self.sides}{'!' * self.explodes}{rule}"

    def roll(self, dice: Stream, limits: Limits) -> list[int]:
        faces: list[int] = []
        wanted = self.count
        while len(faces) < wanted:
            faces.append(dice.roll(self.sides))
            if self.explodes and faces[-1] == self.sides and wanted < self.count + limits.plain_dice:
                wanted += 1
        return [face - 2 for face in faces] if self.fudge else faces

    def dropped(self, faces: list[int]) -> list[int]:
        """The places of the dice that do not count."""
        if not self.rule:
            return []
        ranked = sorted(range(len(faces)), key=faces.__getitem__, reverse=self.rule.endswith("h"))
        return sorted(ranked[self.some :] if self.rule.startswith("k") else ranked[: self.some])


def read_handful(text: str, modifier: int, limits: Limits) -> Handful | None:
    if not (found := _NOTATION.fullmatch(text)):
        return None
    count, is_fudge = int(found["count"] or 1), found["sides"].lower() == "f"
    sides = FUDGE_SIDES if is_fudge else 100 if found["sides"] == "%" else int(found["sides"])
    if not (1 <= count <= limits.plain_dice and 2 <= sides <= limits.sides):
        raise OrderError(f"Roll from 1 to {limits.plain_dice} dice, of 2 to {limits.sides} sides.")
    explodes, rule = bool(found["explodes"] or found["explodes_too"]), (found["rule"] or "").lower()
    if explodes and is_fudge:
        raise OrderError('Fudge dice do not explode. Leave out the "!".')
    rule, some = {"k": "kh", "d": "dl"}.get(rule, rule), int(found["some"] or 1) if rule else 0
    if rule and not 1 <= some <= count - rule.startswith("d"):
        raise OrderError(f'At least one of the {count} dice must count, and no more than there are, as in "4d6kh3".')
    return Handful(count, sides, modifier, is_fudge, explodes, rule, some)
