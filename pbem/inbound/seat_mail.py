"""Carrying out the mail of a seat."""

from dataclasses import replace

from sqlalchemy.orm.util import was_deleted

from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import filing, kept_posts, queries, receipt_mail
from pbem.hosting.orders.next_sheet import WHOLESALE
from pbem.hosting.orders.queries import MOST_QUERIES
from pbem.hosting.orders.reading.request import MOST_LINES, Request
from pbem.hosting.orders.receipts import Receipt
from pbem.hosting.people import players
from pbem.hosting.people.access import Asker
from pbem.hosting.people.held_requests import ENROL, POST
from pbem.hosting.sending import alerts, allowance, rate_limits
from pbem.hosting.sending.allowance import Unasked
from pbem.hosting.sending.outbox import InReplyTo
from pbem.hosting.statuses import OPEN, Status
from pbem.hosting.turns import pausing, sheets
from pbem.inbound import holding
from pbem.inbound.authorise import Decision, authorise
from pbem.inbound.extract import OWN_LINES
from pbem.inbound.handlers import enrolling
from pbem.inbound.handlers.calls import Call, obey
from pbem.inbound.identify import Credential, Writer
from pbem.inbound.prepare import OVER_BUDGET, Prepared
from pbem.mail.letter import LARGEST, MOST_LINES_WITH_QUOTES, MOST_PARTS
from pbem.mail_commands import Trait
from pbem.store.schema import Held, Inbox, Seat
from pbem.trust import Need, Trust

ANSWERS_AN_HOUR = 200
SAME_ANSWERS_A_DAY = 30
EMPTY_ANSWERS_A_DAY = 20
_LIMITS = {
    "size": f"{LARGEST >> 20} MB",
    "parts": f"{MOST_PARTS} parts",
    "lines": f"{MOST_LINES_WITH_QUOTES} lines",
    OWN_LINES: f"{MOST_LINES} lines",
}


def execute(hosted: HostedGame, seat: Seat, mail: Inbox, prepared: Prepared, writer: Writer, request: Request) -> None:
    work, asker = hosted.work, Asker.at(hosted, seat, writer.trust)
    mail.game_id, mail.note = hosted.game.id, f"for {hosted.game.name}, {seat.name}"
    if writer.too_early:
        mail.status, mail.note = "waiting", "for a turn that has not come again since the restore"
        return
    may_answer = _may_answer(hosted, seat, writer, request, prepared.loose_fingerprint)
    if not may_answer and writer.trust is Trust.FROM_ALONE:  # its orders are still held, for the reminder to show
        mail.status, mail.note = "ignored", "over the cap on mail with no credential"
        request.commands = [command for command in request.commands if command.has(Trait.SHEET | Trait.UNANSWERED)]
    reply = None if writer.credential is Credential.OTHER_ADDRESS else InReplyTo(prepared.message_id)
    receipt = _first_words(hosted, prepared, writer, request)
    if writer.trust > Trust.FROM_ALONE:
        _welcome_back(hosted, seat, prepared, receipt, writer)
        players.remember_endings(
            work, seat, request.endings if request.chat or request.post or request.commands else []
        )

    asked = _asked(hosted, writer, request, receipt)
    decision = authorise(hosted, seat, writer, request, _confirmed(asker, asked, request, receipt), mail.arrived_at)
    _hold(hosted, seat, writer, decision, receipt)
    now = decision.now
    posts = bool(now.orders) and not hosted.pace.has_sheets
    if posts and hosted.game.status == Status.PAUSED:
        mail.status = "waiting"
        receipt.done("post_waits")
        receipt_mail.send(work, receipt, asker.address, reply, hosted, seat)
        return

    _show_answers(hosted, request, prepared.answers, receipt)
    # Commands speak of the sheet as this mail leaves it. A post comes last, since its report is the answer to all.
    if decision.may_play and hosted.pace.has_sheets:
        filing.file(asker, now, receipt, mail.arrived_at)
    _obey_commands(asker, now, receipt)
    if posts:
        filing.file(asker, now, receipt, mail.arrived_at, reply)
        if receipt.changed:
            return
    if was_deleted(seat):  # they have left a game that had not started
        mail.game_id = None
        receipt_mail.send(work, receipt, asker.address, reply)
        return
    if request.post and receipt.errors and asker.may(Need.PLAY):
        kept_posts.keep(hosted, seat, request, receipt)
    _explain_silence(hosted, seat, request, receipt)
    if decision.may_play and hosted.pace.has_sheets:
        receipt.earlier_guesses = [guess for guess in receipt.earlier_guesses if guess in seat.guesses]
        filing.offer_guesses(hosted, seat, receipt)
    if asked and not _settles_held(request, writer):
        holding.ask_again(hosted, seat, receipt, asked, adding=bool(request.orders) and decision.may_play)
    if writer.credential is Credential.OTHER_ADDRESS:
        receipt.say("ways_in", forged=prepared.sender.forged)
    if may_answer:
        receipt_mail.send(work, receipt, asker.address, reply, hosted, seat)


def _asked(hosted: HostedGame, writer: Writer, request: Request, receipt: Receipt) -> Held | None:
    """The request that the mail answers, unless that is a kept post which it mends or replaces."""
    asked = hosted.work.get(Held, writer.held_id) if writer.held_id else None
    if asked and asked.kind == POST and request.post:
        if writer.trust > Trust.FROM_ALONE and not (request.mends or asked.done):
            receipt.say("kept_post_dropped")
        asked.done |= writer.trust > Trust.FROM_ALONE
        return None
    return asked


def _confirmed(asker: Asker, asked: Held | None, request: Request, receipt: Receipt) -> Request:
    confirms = [
        command.arguments[0] if command.arguments else "" for command in request.commands if command.verb == "CONFIRM"
    ]
    try:
        if confirms and asked and asker.trust is Trust.FROM_ALONE:
            raise PbemError("It counts only from the address that was asked, so nothing was done.")
        if confirms and asked and asked.kind == ENROL:
            enrolling.confirm(Call(replace(asker, confirmed=True), receipt, request.commands[0]), asked)
        elif confirms:
            return holding.take_up(*asker.place(Need.NOTHING), receipt, asked, ", ".join(filter(None, confirms)))
    except PbemError as error:
        receipt.refuse("CONFIRM", error)
    return Request()


def _may_answer(hosted: HostedGame, seat: Seat, writer: Writer, request: Request, fingerprint: str) -> bool:
    """The caps that end a loop with a robot. A seat's own mail is acted on even when it is not answered."""
    work = hosted.work
    if writer.trust is Trust.FROM_ALONE:
        return allowance.may_answer(work, hosted.address(seat) or "", Unasked.PLAYER)
    if request.orders and not hosted.ruleset.prose:
        return rate_limits.may_send_receipt(work, seat.id)
    same = rate_limits.count(work, f"same {seat.id} {fingerprint}", rate_limits.DAY)
    if request.asks_anything:
        return same <= SAME_ANSWERS_A_DAY and rate_limits.count(work, f"answers {seat.id}") <= ANSWERS_AN_HOUR
    return rate_limits.count(work, f"empty {seat.id}", rate_limits.DAY) <= EMPTY_ANSWERS_A_DAY


def _first_words(hosted: HostedGame, prepared: Prepared, writer: Writer, request: Request) -> Receipt:
    receipt = filing.receipt_for(hosted, request)
    if writer.failed_sign_on:
        receipt.done("sign_on_failed", slowed=writer.failed_sign_on.slowed)
    if prepared.limit == OVER_BUDGET:
        receipt.done("over_budget")
    elif prepared.limit:
        receipt.done("over_limit", limit=_LIMITS[prepared.limit])
    elif prepared.unread and not hosted.ruleset.is_moderated:
        receipt.say("unread_files", names=prepared.unread[:5])
    return receipt


def _welcome_back(hosted: HostedGame, seat: Seat, prepared: Prepared, receipt: Receipt, writer: Writer) -> None:
    if prepared.sender.address == hosted.address(seat):
        alerts.reachable(hosted, seat)
    if writer.trust is not Trust.PASSWORD or (writer.claim and prepared.sender.holds(hosted, seat)):
        players.learn_name(hosted.work, seat.player_id, prepared.sender.name)
    if pausing.welcome_back(hosted, seat):
        receipt.say("back_in_charge")


def _hold(hosted: HostedGame, seat: Seat, writer: Writer, decision: Decision, receipt: Receipt) -> None:
    later, receipt.strays = decision.later, decision.now.strays
    has_guesses = receipt.guesses and not decision.may_play and hosted.pace.has_sheets and seat.awaited
    if not (later.orders or later.commands or has_guesses):
        return
    if hosted.game.passwords_only and writer.trust is Trust.FROM_ALONE:
        receipt.done("password_needed", lines=[*map(str, later.commands), *later.orders][: sheets.MOST_ORDERS])
    else:
        holding.put_on_hold(hosted, seat, receipt, later, decision.why)


def _show_answers(hosted: HostedGame, request: Request, answers: list[queries.Answered], receipt: Receipt) -> None:
    for text, answer, refusal in answers:
        if refusal:
            receipt.refuse(text, refusal)
        else:
            receipt.show("query", line=text, text=queries.worded(hosted, answer))
    for query in request.queries[len(answers) : MOST_QUERIES]:
        receipt.refuse(query.text, "The queries of this mail took too long. Send this one by itself.")
    for query in request.queries[MOST_QUERIES:]:
        receipt.refuse(query.text, queries.TOO_MANY)


def _obey_commands(asker: Asker, request: Request, receipt: Receipt) -> None:
    asked = len(request.queries)
    for command in sorted(request.commands, key=lambda command: command.has(Trait.LAST)):
        asked += command.has(Trait.COSTLY)
        if command.has(Trait.COSTLY) and asked > MOST_QUERIES:
            receipt.refuse(str(command), queries.TOO_MANY)
        elif not was_deleted(asker.seat):
            obey(Call(replace(asker, confirmed=command.confirmed), receipt, command, request.files))


def _settles_held(request: Request, writer: Writer) -> bool:
    """Whether it replaces the request that it answers. One that it has confirmed is no longer pending."""
    replaces = any(verb in request.verbs for verb in WHOLESALE) or bool(request.orders and not request.adds)
    return replaces and writer.trust > Trust.FROM_ALONE


def _explain_silence(hosted: HostedGame, seat: Seat, request: Request, receipt: Receipt) -> None:
    if (
        receipt.has_outcome
        or (set(request.verbs) - {"ADD"} and not request.orders)
        or (seat.role != "player" and receipt.errors)
    ):
        return
    if hosted.game.status in OPEN and seat.awaited and hosted.pace.has_sheets and hosted.sheet(seat):
        receipt.sheet = sheets.lines_in_force(hosted, seat)
    receipt.done("nothing_filed", has_sheet=receipt.sheet is not None, commented=request.commented)
