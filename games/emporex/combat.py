"""One battle, from the rolls before it to its last round."""

from typing import Literal

from engine.dice import Stream
from engine.events import EVERYONE
from games.emporex.events import Battle, Combatant, Prelude, Volley
from games.emporex.mustering import Foe, Line, Post, foe_of, muster, post_of, psychic_dice
from games.emporex.sides import aim, count_sides, defender_of
from games.emporex.tables import Tables
from games.emporex.turn import Turn
from games.emporex.units import MONSTER, Force, Unit

_NO_PSYCHICS: tuple[tuple[int, ...], tuple[int, ...], int] = (), (), 0


class Combat:
    """`fight` takes the dead out of the forces, and leaves in `departed` the ally armies that would not fight."""

    def __init__(self, turn: Turn, place: str, forces: dict[str, Force]) -> None:
        self.turn, self.place, self.forces = turn, place, forces
        self.tables, self.kinds, self.team = turn.tables, turn.tables.units, turn.state.options.team
        self.dice = turn.dice.stream(f"battle at {place}")
        self.defender = defender_of(turn.state, place, forces)
        self.armies: dict[str, list[Unit]] = {}
        self.posts: dict[str, Post] = {}
        for owner, force in forces.items():
            self.armies[owner] = self.tables.armies(force)
            self.posts[owner] = post_of(turn.state, owner, place, force.nobles, self.defender in self.team(owner))
        # Those who have team-mates in this battle, each with all of its side.
        sides = [[it for it in self.team(owner) if it in forces] for owner in turn.state.options.team_of]
        self.together = {owner: side for side in sides if side[1:] for owner in side}
        self.departed: dict[str, list[Unit]] = {}
        self.preludes: list[Prelude] = []

    def fight(self) -> Battle:
        before, eventful = [], False
        for owner, armies in self.armies.items():
            before.append((owner, tuple(armies), tuple(self.forces[owner].nobles)))
            for unit in armies:
                eventful = eventful or unit.kind in self.tables.fickle_kinds or unit.ally != ""
        if eventful:
            for step in (self._departures, self._unpaid, self._escapes, self._defections, self._conversions):
                if count_sides(self.turn.state, self._standing()) > 1:
                    step()
        rounds = self._rounds()
        standing = self._standing()
        is_won = count_sides(self.turn.state, standing) == 1
        result: Literal["won", "all fell", "stalemate"] = "won" if is_won else "stalemate"
        if not standing and (rounds or not any(map(self.tables.is_armed, self.forces.values()))):
            result = "all fell"
        sides = tuple([Combatant(owner, armies, nobles, tuple(self.armies[owner])) for owner, armies, nobles in before])
        winner = None if not is_won else self.defender if self.defender in standing else standing[0]
        return Battle(EVERYONE, self.place, self.defender, sides, tuple(self.preludes), tuple(rounds), result, winner)

    def _standing(self) -> list[str]:
        return [owner for owner, armies in self.armies.items() if armies]

    def _withdraw(self, owner: str, units: list[Unit]) -> None:
        for unit in units:
            self.armies[owner].remove(unit)

    def _departures(self) -> None:
        by_side = {(self.team(owner), it.kind) for owner, armies in self.armies.items() for it in armies if it.ally}
        supplied = [kind for _, kind in by_side]
        for owner, armies in self.armies.items():
            if leaving := [unit for unit in armies if unit.ally and supplied.count(unit.kind) > 1]:
                self._withdraw(owner, leaving)
                self.forces[owner].remove(leaving)
                self.departed[owner] = leaving
                self.preludes.append(Prelude(owner, "departed", tuple(leaving)))

    def _unpaid(self) -> None:
        for owner, armies in self.armies.items():
            if idle := [unit for unit in armies if unit.pay == "withheld"]:
                self._withdraw(owner, idle)
                self.preludes.append(Prelude(owner, "unpaid", tuple(idle)))

    def _escapes(self) -> None:
        for owner, armies in self.armies.items():
            if prisoners := [unit for unit in armies if self.kinds[unit.kind].escapes]:
                rolls = self.dice.rolls(len(prisoners))
                gone = [
                    unit for unit, roll in zip(prisoners, rolls, strict=True) if roll >= self.kinds[unit.kind].escapes
                ]
                self._withdraw(owner, gone)
                self.turn.lose(owner, self.place, self.forces[owner], "escaped", gone)
                self.preludes.append(Prelude(owner, "escaped", tuple(gone), tuple(rolls)))

    def _defections(self) -> None:
        changes = []
        for owner, armies in self.armies.items():
            if fickle := [unit for unit in armies if self.kinds[unit.kind].defects]:
                sizes = {enemy: len(units) for enemy, units in self.armies.items() if enemy != MONSTER}
                if enemy := aim(self.turn.state, owner, sizes, self.defender, self.dice):
                    rolls = self.dice.rolls(len(fickle))
                    gone = [
                        unit for unit, roll in zip(fickle, rolls, strict=True) if roll >= self.kinds[unit.kind].defects
                    ]
                    changes.append(Prelude(owner, "defected", tuple(gone), tuple(rolls), enemy))
        self._change_sides(changes)

    def _conversions(self) -> None:
        messiahs = [
            (owner, it) for owner, armies in self.armies.items() for it in armies if self.kinds[it.kind].converts
        ]
        changes = []
        for owner, armies in self.armies.items() if messiahs else ():
            flock = [unit for unit in armies if can_be_converted(unit, self.tables)]
            for preacher, messiah in messiahs:
                if preacher not in self.team(owner) and flock:
                    rolls = self.dice.rolls(len(flock))
                    won = [
                        unit
                        for unit, roll in zip(flock, rolls, strict=True)
                        if roll >= self.kinds[messiah.kind].converts
                    ]
                    changes.append(Prelude(owner, "converted", tuple(won), tuple(rolls), preacher))
                    for unit in won:
                        flock.remove(unit)
        self._change_sides(changes)

    def _change_sides(self, changes: list[Prelude]) -> None:
        for change in changes:
            self._withdraw(change.owner, list(change.units))
            self.armies[change.joined] += [unit.turned() for unit in change.units]
            self.turn.hand_over(change.owner, self.place, change.joined, "changed sides", change.units)
        self.preludes += changes

    def _rounds(self) -> list[tuple[Volley, ...]]:
        fielded = {owner: list(armies) for owner, armies in self.armies.items() if armies}
        if count_sides(self.turn.state, fielded) < 2:
            return []
        faces = {owner: foe_of(armies, self.posts[owner]) for owner, armies in fielded.items()}
        lines = {
            owner: muster(armies, self.posts[owner], self._facing(owner, faces)) for owner, armies in fielded.items()
        }
        rounds: list[tuple[Volley, ...]] = []
        while len(rounds) < self.tables.numbers.longest_battle and self._goes_on(lines):
            rounds.append(self._round(lines))
            faces = self._regroup(lines, faces)
        for owner, armies in fielded.items() if rounds else ():
            if owner in self.turn.wages:
                self.turn.wages[owner] -= sum(self.kinds[unit.kind].wage for unit in armies if unit.pay == "set aside")
            for survivor in self.armies[owner]:
                armies.remove(survivor)
            force = self.forces[owner]
            guarded = any(map(self.armies.get, self.team(owner)))
            self.turn.lose(owner, self.place, force, "battle", armies, () if guarded else force.nobles)
        return rounds

    def _regroup(self, lines: dict[str, Line], faces: dict[str, Foe]) -> dict[str, Foe]:
        """Make ready for the next round. A side musters anew only if nobles may have to move or its foe has changed."""
        now, bled = faces, []
        for owner, line in lines.items():
            if len(line.fighters) < len(self.armies[owner]):
                bled.append(owner)
                self.armies[owner] = line.armies
                now = now | {owner: foe_of(self.armies[owner], self.posts[owner])}
        for owner, line in lines.items():
            post = self.posts[owner]
            if line.fighters and (now != faces or (post.leads and owner in bled)):
                lines[owner] = muster(self.armies[owner], post, self._facing(owner, now), line.fallen, line.wounds)
            elif line.ghosts or line.fallen:
                lines[owner] = Line(line.fighters, line.fallen, 0, line.wounds)
        return now

    def _aims(self, lines: dict[str, Line]) -> list[tuple[str, str]]:
        """Each side, with the enemy that it fires on."""
        if len(lines) == 2:
            one, other = lines
            return [(one, other), (other, one)]
        sizes = {owner: len(line.fighters) for owner, line in lines.items()}
        return [(it, enemy) for it in lines if (enemy := aim(self.turn.state, it, sizes, self.defender, self.dice))]

    def _round(self, lines: dict[str, Line]) -> tuple[Volley, ...]:
        aims, at_first = self._aims(lines), self._as_targets(lines)
        tried: dict[tuple[str, ...], int] = {}  # to negate psychics, by side
        volleys: list[Volley] = []
        for first_strike in (True, False):
            firing, targets = lines.copy(), self._as_targets(lines) if volleys else at_first
            for owner, target in aims:
                dice, psychics = firing[owner].volley(first_strike)
                if not (dice and targets[target].fighters):
                    continue
                results, negation, extra = _NO_PSYCHICS
                if psychics:
                    side = self.team(target)
                    tries = min(at_first[target].negators - tried.setdefault(side, 0), targets[target].negators)
                    results, negation, extra = roll_psychics(psychics, self.posts[owner], tries, self.dice)
                    tried[side] += len(negation)
                rolls = self.dice.rolls(dice + extra)
                rerolls = tuple(self.turn.reroll(owner, "BATTLE", rolls, self.dice))
                killed = self._strike(lines, target, rolls.count(1)) if 1 in rolls else ()
                volleys.append(
                    Volley(owner, target, first_strike, tuple(rolls), results, negation, extra, rerolls, killed)
                )
        return tuple(volleys)

    def _as_targets(self, lines: dict[str, Line]) -> dict[str, Line]:
        """Whoever fires on one team-mate fires on all."""
        targets = lines.copy()
        for owner, side in self.together.items():
            targets[owner] = Line(tuple(fighter for it in side if it in lines for fighter in lines[it].fighters))
        return targets

    def _strike(self, lines: dict[str, Line], target: str, hits: int) -> tuple[Unit, ...]:
        """Among team-mates, each hit falls on the weakest of the armies that they would lose next."""
        if target not in self.together:
            return _hit(lines, target, hits)
        killed: tuple[Unit, ...] = ()
        for _ in range(hits):
            left = {owner: lines[owner] for owner in self.together[target] if owner in lines and lines[owner].fighters}
            if left:
                killed += _hit(lines, min(left, key=lambda owner: _readiness_to_die(left[owner])), 1)
        return killed

    def _facing(self, owner: str, faces: dict[str, Foe]) -> Foe:
        """All of a side's enemies as one."""
        team = self.team(owner)
        enemies = [face for enemy, face in faces.items() if enemy not in team]
        return enemies[0] if len(enemies) == 1 else Foe._make(map(any, zip(*enemies, strict=True)))

    def _goes_on(self, lines: dict[str, Line]) -> bool:
        """Whether any side has a die to roll and an enemy to roll it at."""
        for owner, line in lines.items():
            if not line.harmless:
                for enemy in lines:
                    if enemy != owner and lines[enemy].fighters and enemy not in self.together.get(owner, ()):
                        return True
        return False


def roll_psychics(psychics: int, post: Post, tries: int, dice: Stream) -> tuple[tuple[int, ...], tuple[int, ...], int]:
    """The rolls on the psychic table, the rolls to negate the largest results, and the dice that are left."""
    rolls = [roll + post.psychic_bonus for roll in dice.rolls(psychics)]
    results = sorted(filter(None, [psychic_dice(roll, post.tables) for roll in rolls]))
    negation: list[int] = []
    while results and len(negation) < tries:
        negation.append(dice.roll())
        if negation[-1] >= post.tables.numbers.negation_roll:
            results.pop()
    return tuple(rolls), tuple(negation), sum(results)


def _hit(lines: dict[str, Line], target: str, hits: int) -> tuple[Unit, ...]:
    fighters = lines[target].fighters
    line = lines[target] = lines[target].hit(hits)
    return tuple([fighter.unit for fighter in fighters[: len(fighters) - len(line.fighters)]])


def _readiness_to_die(line: Line) -> tuple[int, ...]:
    return not line.wounds, line.fighters[0].led, line.fighters[0].dice, -len(line.fighters)


def can_be_converted(unit: Unit, tables: Tables) -> bool:
    return unit.kind != MONSTER and not tables.units[unit.kind].converts
