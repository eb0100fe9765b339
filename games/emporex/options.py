"""What a GM may choose for a game."""

from typing import Annotated, Literal

from msgspec import Meta

from engine.ruleset import Options


class EmporexOptions(Options, frozen=True, kw_only=True):
    turn_limit: Annotated[int, Meta(ge=1, le=1000, description="The last turn of the game.")] = 30
    worlds_to_win: Annotated[
        int, Meta(ge=0, le=27, description="Worlds to hold for victory; 0 means 14, or 18 with two Houses.")
    ] = 0
    turns_to_hold: Annotated[int, Meta(ge=1, le=10, description="Turns running that they must be held.")] = 2
    initiative: Annotated[
        Literal["first-poster", "rotate"],
        Meta(description="first-poster, or rotate to give each House the first place in turn."),
    ] = "first-poster"
    govern_roll: Annotated[bool, Meta(description="Govern succeeds only on a roll of 1.")] = False
    obstacles: Annotated[int, Meta(ge=0, le=15, description="Nebulas, black holes and supernovas in all.")] = 6
    stations: Annotated[int, Meta(ge=0, le=4, description="Imperial jump stations.")] = 1
    empty_systems: Annotated[int, Meta(ge=0, le=4, description="Stars with no world.")] = 2
    stargates: Annotated[int, Meta(ge=0, le=2, description="Pairs of stargates.")] = 1
