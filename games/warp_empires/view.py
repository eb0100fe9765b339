"""What one seat, or a spectator, may know. This is also the JSON that comes with a report."""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from engine.truces import NO_TRUCES, Truces, known_to
from games.warp_empires.actions import Standing
from games.warp_empires.atlas import Atlas
from games.warp_empires.chits import without
from games.warp_empires.events import Tally
from games.warp_empires.module import REBELS, STEPS, Module
from games.warp_empires.state import Seen, Sighting, State, Trail


class StackView(Struct, frozen=True):
    owner: str
    size: int
    top: str
    units: Tally = {}  # only in the seat's own stacks
    # In a rival's, from battles and spies: `seen_count` of the units below the top are among `seen`.
    seen: Tally = {}
    seen_count: int = 0

    @property
    def unknown(self) -> int:
        return 0 if self.units or self.owner == REBELS else self.size - 1 - self.seen_count

    @property
    def is_certain(self) -> bool:
        return not self.unknown and self.seen_count == sum(self.seen.values())


class Realm(Struct, frozen=True):
    capital: str
    revenue: int
    units: int
    cards: int
    king_seen: Sighting | None  # where everyone last saw its King
    out: int | None  # the turn of its fall


class Secrets(Struct, frozen=True):
    gold: int
    hand: tuple[str, ...]  # oldest first
    offer: tuple[str, ...]
    standing: dict[str, Standing]  # by the order's text
    hands_seen: dict[str, tuple[str, ...]] = {}  # by spies, after the last draw
    deck_seen: tuple[str, ...] = ()  # the top card first


class View(Struct, frozen=True, kw_only=True, dict=True):
    seat: str | None
    turn: int  # the one open for orders, or the last
    turn_limit: int
    sequential: bool
    kings_immune: bool
    priority: tuple[str, ...]  # with sequential turns, the first is the seat to move
    own: Secrets | None
    realms: dict[str, Realm]
    stacks: dict[str, StackView]
    markers: dict[str, str]
    blighted: tuple[str, ...]
    trails: tuple[Trail, ...]  # the last turn's moves
    battles: tuple[str, ...]
    captured: Tally
    deck: int | None  # cards and chits left to draw; None for a spectator if each seat has its own
    pile: int | None
    module: Module
    atlas: Atlas
    refills: bool = False  # a pile that runs low gets another set of chits
    chit_sets: int = 1
    truces: Truces = NO_TRUCES

    @property
    def hand(self) -> tuple[str, ...]:
        return self.own.hand if self.own else ()

    @property
    def offer(self) -> tuple[str, ...]:
        return self.own.offer if self.own else ()

    @property
    def rivals(self) -> list[str]:
        return [seat for seat, realm in self.realms.items() if seat != self.seat and realm.out is None]

    @cached_property
    def mine(self) -> dict[str, list[str]]:
        """The seat's units by territory, the strongest first."""
        return {place: spread(stack.units) for place, stack in self.stacks.items() if stack.owner == self.seat}

    @cached_property
    def theirs(self) -> dict[str, StackView]:
        return {place: stack for place, stack in self.stacks.items() if stack.owner != self.seat}

    def holder(self, place: str) -> str | None:
        """Whose stack stands there, or else whose marker."""
        stack = self.stacks.get(place)
        return stack.owner if stack and stack.owner != REBELS else self.markers.get(place)

    @cached_property
    def spared(self) -> set[str]:
        """The territories of those whom the seat has promised not to attack."""
        seats = self.truces.spared_by(self.seat)
        return {place for place in (*self.stacks, *self.markers) if self.holder(place) in seats} if seats else set()

    @property
    def king_at(self) -> str | None:
        return next((place for place, units in self.mine.items() if self.module.king in units), None)

    @property
    def has_wizard(self) -> bool:
        return any(map(self.module.has_wizard, self.mine.values()))

    @property
    def moves(self) -> int:
        """How many stacks the hand can move."""
        return sum(self.module.cards[card].amount for card in self.cards("move"))

    @property
    def musters(self) -> list[str]:
        return [place for place in self.places(self.seat) if self.atlas[place].terrain in self.module.recruit_in]

    @property
    def income(self) -> int:
        return sum(self.atlas[place].revenue for place in self.places(self.seat) if place not in self.blighted)

    def stands(self, verb: str) -> bool:
        """Whether the seat has a standing order of this kind."""
        return self.own is not None and any(order.subject[0] == verb for order in self.own.standing.values())

    def cards(self, *effects: str) -> list[str]:
        return [card for card in self.hand if self.module.cards[card].effect in effects]

    def places(self, seat: str | None) -> list[str]:
        return [place for place, owner in self.markers.items() if owner == seat]

    def guess(self, place: str) -> int:
        """A stack's Force to someone with no memory: its top unit, and an average chit for each of the others."""
        stack = self.stacks[place]
        hidden = 1 if stack.owner == REBELS else self.module.mean_force
        return round(self.module.kinds[stack.top].force + (stack.size - 1) * hidden)

    def estimate(self, place: str) -> int:
        """A rival stack's likely Force, given what the seat has seen of it."""
        stack, module = self.stacks[place], self.module
        if not stack.seen_count:
            return self.guess(place)
        seen = spread(stack.seen)
        remembered = module.force(seen) * stack.seen_count / len(seen)
        return round(module.forces[stack.top] + remembered + stack.unknown * module.mean_force)

    def menace(self, place: str, force: int) -> str | None:
        """The strongest rival stack in range of this Force, if it could win with a good card."""
        strongest = max(self.threats(place), key=self.estimate, default=None)
        return strongest if strongest and self.estimate(strongest) + self.best_card > force else None

    @property
    def best_card(self) -> int:
        """The most that one card adds in a battle."""
        cards = self.module.cards
        return max((cards[name].amount for name in self.module.cards_that("battle_force", "battle_unit")), default=0)

    def threats(self, place: str) -> list[str]:
        """The rival stacks that fast units could bring here this turn, the likeliest strongest first."""
        steps = self.atlas.distances(place)
        near = [at for at, it in self.theirs.items() if it.owner != REBELS and 0 < steps.get(at, 0) <= STEPS["fast"]]
        return sorted(near, key=self.guess, reverse=True)

    @cached_property
    def neighbours(self) -> list[str]:
        """The rival stacks in range of any stack or settlement of the seat's, the strongest first."""
        near = {at for place in {*self.mine, *self.places(self.seat)} for at in self.threats(place)}
        return sorted(near, key=lambda at: (-self.estimate(at), at))

    @property
    def exposed(self) -> dict[str, str]:
        """The seat's recruiting places, its King's apart, each with a stronger stack that could get there."""
        found = {}
        for place in without(self.musters, [self.king_at or ""]):
            guard, steps = self.module.force(self.mine.get(place, ())), self.atlas.distances(place)
            for at in self.neighbours:
                stack = self.stacks[at]
                pace = STEPS["medium"] if stack.size > 1 else self.module.steps[stack.top]
                if place not in found and steps.get(at, 99) <= pace and self.estimate(at) > guard:
                    found[place] = at
        return found

    def targets(self, name: str) -> list[str]:
        """The enemy territories on which an event card can be played, the largest stack or richest owner first."""
        card = self.module.cards[name]
        if card.terrain:
            held = [
                at
                for at, owner in self.markers.items()
                if owner != self.seat and self.atlas[at].terrain == card.terrain
            ]
            fresh = [at for at in held if card.effect != "blight" or at not in self.blighted]
            return sorted(fresh, key=lambda at: -self.realms[self.markers[at]].revenue)
        stacks = sorted(
            (at for at, it in self.theirs.items() if it.owner != REBELS), key=lambda at: -self.stacks[at].size
        )
        if card.effect == "kill_adjacent":
            return [at for at in stacks if any(other in self.mine for other in self.atlas[at].borders)]
        return stacks if card.effect in ("kill_leader", "spy") else []

    def reach(self, place: str, pace: int) -> dict[str, int]:
        """The steps to each territory that the seat's units could get to, as rivals stand now."""
        return {end: len(path) - 1 for end, path in self.atlas.routes(place, pace, self.theirs).items() if end != place}


def spread(tally: Tally) -> list[str]:
    return [unit for unit, count in tally.items() for _ in range(count)]


def _sole(sizes: Iterable[int]) -> int | None:
    found = list(sizes)
    return found[0] if len(found) == 1 else None


def _stack_view(state: State, place: str, seat: str | None, seen: Seen | None) -> StackView:
    stack, top = state.stacks[place], state.top(place)
    size = len(stack.units)
    if stack.owner == seat:
        return StackView(stack.owner, size, top, state.module.tally(stack.units))
    if seen is None or stack.owner == REBELS:
        return StackView(stack.owner, size, top)
    covered = without(spread(seen.units), [top])
    count = min(seen.count - (top in seen.units), size - 1, len(covered))
    return StackView(stack.owner, size, top, {}, state.module.tally(covered) if count > 0 else {}, max(count, 0))


def view_of(state: State, seat: str | None) -> View:
    module, player = state.module, state.players.get(seat or "")
    own, memory = None, state.seen
    if player:
        offer = sorted(player.offer, key=module.worth, reverse=True)
        looks = dict(player.hands_seen), player.deck_seen
        own = Secrets(player.gold, tuple(player.hand), tuple(offer), dict(player.standing), *looks)
        memory = memory | player.seen
    return View(
        seat=seat,
        turn=state.turn,
        turn_limit=state.turn_limit,
        sequential=state.mover is not None,
        kings_immune=state.kings_immune,
        priority=tuple(state.priority),
        own=own,
        realms={
            name: Realm(p.capital, state.revenue(name), len(state.units(name)), len(p.hand), p.king_seen, p.out)
            for name, p in state.players.items()
        },
        stacks={place: _stack_view(state, place, seat, memory.get(place)) for place in sorted(state.stacks)},
        markers=dict(sorted(state.markers.items())),
        blighted=tuple(state.blighted),
        trails=tuple(state.trails),
        battles=tuple(state.battles),
        captured=module.tally(state.captured),
        deck=len(state.deck(seat).pile) if seat and player else _sole(len(deck.pile) for deck in state.decks.values()),
        pile=len(state.pile(seat)) if seat and player else _sole(map(len, state.piles.values())),
        module=module,
        atlas=state.atlas,
        refills=state.refills,
        chit_sets=state.chit_sets,
        truces=known_to(state.truces, seat),
    )
