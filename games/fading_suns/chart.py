"""Reading a die: the goal roll, the Victory Chart and the damage roll."""

from collections.abc import Iterable

from msgspec import Struct

from games.fading_suns.tables import Tables

SIDES = 20
AUTOMATIC_SUCCESS = 1
CRITICAL_FAILURE = 20
# Ruling: a 19 always fails, so without this cap a higher goal would lose its critical and be the worse one.
HIGHEST_GOAL = 18


class Result(Struct, frozen=True):
    roll: int
    goal: int  # after the cap
    success: bool
    critical: bool  # a critical success or a critical failure
    victory_points: int
    bonus_dice: int
    accomplishment: str


def read_roll(roll: int, goal: int, tables: Tables) -> Result:
    goal = min(goal, HIGHEST_GOAL)
    if roll > max(goal, AUTOMATIC_SUCCESS):
        critical = roll == CRITICAL_FAILURE
        return Result(roll, goal, False, critical, 0, 0, "Critical failure" if critical else "Failure")
    row = tables.row(roll)
    critical = roll == goal
    times = 2 if critical else 1
    return Result(roll, goal, True, critical, row.victory_points * times, row.bonus_dice * times, row.accomplishment)


def damage_points(faces: Iterable[int], goal: int) -> int:
    """Ruling: damage dice have no criticals, so the goal itself counts once and a 20 costs nothing."""
    return sum(face <= goal for face in faces)
