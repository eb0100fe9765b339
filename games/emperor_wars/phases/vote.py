"""Phase 13, Imperial Vote."""

from collections import Counter

from engine.events import EVERYONE
from games.emperor_wars.events import Ballot, VoteCancelled, VoteHeld, VoteSuspended
from games.emperor_wars.fortunes import eliminate_the_fallen, empty_throne, set_minister
from games.emperor_wars.realm import Realm
from games.emperor_wars.round import Round
from games.emperor_wars.state import Standing
from games.emperor_wars.tables import BYZANTIUM


def imperial_vote(now: Round) -> None:
    realm = now.realm
    if realm.rogue:
        now.emit(VoteSuspended(EVERYONE, realm.rogue))
        return
    for name, post in realm.ministries.items():
        post.fleets = now.tables.ministry[name].fleets
    if realm.vote_cancelled:
        realm.vote_cancelled = False
        empty_throne(realm)
        now.emit(VoteCancelled(EVERYONE))
    else:
        _elect(now)
    eliminate_the_fallen(now)


def ballot(realm: Realm, house: str, standing: Standing) -> Ballot | None:
    """One bloc, for the first eligible House on the VOTE list, or else for the voter itself."""
    if not (votes := realm.votes(house)):
        return None
    candidate = next(filter(realm.eligible, standing.vote), house)
    return Ballot(house, candidate, realm.houses[house].scepters, realm.favors(house), votes)


def _elect(now: Round) -> None:
    realm = now.realm
    ballots = [cast for house in realm.living if (cast := ballot(realm, house, now.standing(house)))]
    tally: Counter[str] = Counter()
    for cast in ballots:
        tally[cast.candidate] += cast.votes
    leaders = [house for house, votes in tally.items() if votes == max(tally.values())]
    if len(leaders) == 1:
        realm.terms = realm.terms + 1 if realm.regent == leaders[0] else 1
        realm.planets[BYZANTIUM].holder = leaders[0]
        if ministry := realm.ministry_of(leaders[0]):
            set_minister(realm, ministry, None)
    else:
        empty_throne(realm)
    now.emit(VoteHeld(EVERYONE, ballots, dict(tally.most_common()), realm.regent, realm.terms))
