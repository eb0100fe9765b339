"""The bots' answers to offers and to press. An answer is kept with its seat, so that the turn does as the bot said."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from engine.diplomacy import Answer, Offer
from engine.envoy import Envoy
from engine.lines import stored_lines
from engine.ruleset import STEADY
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.sending import press, rate_limits
from pbem.hosting.statuses import OPEN
from pbem.reports.pages import envoy_words
from pbem.store.schema import Seat

ANSWERS_A_TURN = 20  # mails from one bot to one player
_ANY_TURN = timedelta(days=3650)


def dealers(hosted: HostedGame) -> list[Seat]:
    """A caretaker keeps its player's truces, and makes no deals."""
    is_open = hosted.ruleset.diplomacy and hosted.game.status in OPEN
    return [seat for seat in hosted.players if seat.address is None and not seat.out] if is_open else []


def filed_offers(hosted: HostedGame) -> list[Offer]:
    ruleset, offers = hosted.ruleset, []
    for seat in hosted.players:
        if ruleset.diplomacy and seat.awaited and (sheet := hosted.sheet(seat)) and sheet.lines:
            view = hosted.view(seat)
            offers += ruleset.diplomacy.offers(view, ruleset.parse(view, stored_lines(sheet.lines)).orders)
    return offers


def _key(offer: Offer) -> tuple[str, str, bool]:
    return offer.sender, offer.text, offer.is_backed


def answers_of(hosted: HostedGame, bot: Seat, filed: Sequence[Offer]) -> tuple[list[Answer], list[Answer]]:
    """To all that is on offer to it: those that it has given, and the rest."""
    envoy = Envoy(hosted.ruleset, hosted.view(bot), bot.bot_level or STEADY)
    offers = envoy.with_standing([offer for offer in filed if offer.recipient == bot.name])
    kept = {tuple(key): (turn, verdict) for turn, verdict, *key in bot.answers}
    given = [
        Answer(offer, verdict)
        for offer in offers
        for turn, verdict in [kept.get(_key(offer), (None, None))]
        if verdict and (turn == hosted.game.turn or offer not in filed)
    ]
    answers = envoy.answers(offers, given)
    return [it for it in answers if it in given], [it for it in answers if it not in given]


def answer_offers(hosted: HostedGame) -> None:
    """After a sheet has changed. An offer that was taken off it no longer binds the bot."""
    bots = dealers(hosted)
    filed = filed_offers(hosted) if bots else []
    for bot in bots:
        if bot.answers or any(offer.recipient == bot.name for offer in filed):
            given, new = answers_of(hosted, bot, filed)
            bot.answers = [[hosted.game.turn, answer.verdict, *_key(answer.offer)] for answer in given + new]
            for sender in dict.fromkeys(answer.offer.sender for answer in new):
                own = [answer for answer in new if answer.offer.sender == sender]
                _write(hosted, bot, hosted.seat(sender), "answers", ANSWERS_A_TURN, answers=own)


def answer_press(hosted: HostedGame, sender: Seat, recipients: Sequence[Seat]) -> None:
    """Once in a turn, with what the bot can be offered."""
    diplomacy = hosted.ruleset.diplomacy
    for bot in dealers(hosted) if sender.role == "player" and not sender.out else ():
        if diplomacy and bot in recipients:
            _write(hosted, bot, sender, "terms", 1, examples=diplomacy.examples(hosted.view(bot), sender.name))


def _write(hosted: HostedGame, bot: Seat, reader: Seat, kind: str, most: int, **facts: Any) -> None:
    key = f"bot {kind} {bot.id} {reader.id} {hosted.game.step_id}"
    if hosted.game.press and rate_limits.count(hosted.work, key, _ANY_TURN) <= most:
        press.deliver(hosted, bot, [reader], envoy_words(hosted.templates, hosted.ruleset, bot.name, **facts))
