"""What a GM may choose for a game."""

import re
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta

from engine.ruleset import Options
from engine.toml_files import known_key
from engine.validation import refuse
from games.emporex.house_rules import tables_under
from games.emporex.tables import Tables


class EmporexOptions(Options, frozen=True, kw_only=True, dict=True):
    turn_limit: Annotated[int, Meta(ge=1, le=1000, description="The last turn of the game.")] = 30
    worlds_to_win: Annotated[
        int, Meta(ge=0, le=60, description="Worlds to hold for victory; 0 means the usual number.")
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
    deal: Annotated[
        Literal["classic", "fair"],
        Meta(description="classic, or fair for a map that is alike from each homeworld and starts of equal worth."),
    ] = "classic"
    teams: Annotated[str, Meta(max_length=200, description="Houses that play together, as in A+B,C+D.")] = ""
    house_rules: Annotated[str, Meta(description="A TOML file laid over the tables.")] = ""
    scenario: Annotated[str, Meta(description="A TOML file with the position to start from.")] = ""

    @cached_property
    def tables(self) -> Tables:
        return tables_under(self.house_rules)

    @cached_property
    def team_of(self) -> dict[str, tuple[str, ...]]:
        """For each House that is in a team, all of that team."""
        found: dict[str, tuple[str, ...]] = {}
        for typed in filter(str.strip, re.split("[,;]", self.teams)):
            team = tuple(known_key("teams", it.strip(), self.tables.houses, "House") for it in typed.split("+"))
            for house in team:
                if house in found:
                    refuse("The option teams", f"it names {house} twice")
                found[house] = team
        return found

    def team(self, owner: str) -> tuple[str, ...]:
        """An owner of forces with its team-mates, if it has any."""
        return self.team_of.get(owner) or (owner,)
