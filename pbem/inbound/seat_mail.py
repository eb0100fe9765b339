"""Carrying out the mail of a seat."""

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import filing, kept_posts, queries, receipt_mail
from pbem.hosting.orders.next_sheet import WHOLESALE
from pbem.hosting.orders.queries import MOST_QUERIES
from pbem.hosting.orders.reading.request import MOST_LINES, Request
from pbem.hosting.orders.receipts import Receipt
from pbem.hosting.people import players
from pbem.hosting.sending import alerts, rate_limits
from pbem.hosting.sending.outbox import InReplyTo
from pbem.hosting.statuses import OPEN, Status
from pbem.hosting.turns import deadlines, pausing, sheets
from pbem.inbound import holding
from pbem.inbound.authorise import Decision, authorise
from pbem.inbound.handlers.calls import SeatCall, obey
from pbem.inbound.identify import Credential, Writer
from pbem.inbound.prepare import OVER_BUDGET, Prepared
from pbem.mail.letter import LARGEST, MOST_PARTS
from pbem.mail_commands import Trait, Trust
from pbem.store.schema import Held, Inbox, Seat

ANSWERS_AN_HOUR = 200
SAME_ANSWERS_A_DAY = 30
EMPTY_ANSWERS_A_DAY = 20
_LIMITS = {"size": f"{LARGEST >> 20} MB", "parts": f"{MOST_PARTS} parts", "lines": f"{MOST_LINES} lines"}


def execute(hosted: HostedGame, seat: Seat, mail: Inbox, prepared: Prepared, writer: Writer, request: Request) -> None:
    work, address = hosted.work, hosted.address(seat) or ""
    mail.game_id, mail.note = hosted.game.id, f"for {hosted.game.name}, {seat.name}"
    if writer.too_early:
        mail.status, mail.note = "waiting", "for a turn that has not come again since the restore"
        return
    may_answer = _may_answer(hosted, seat, writer, request, prepared.loose_fingerprint)
    if not may_answer and writer.trust is Trust.FROM_ALONE:
        mail.status, mail.note = "ignored", "over the cap on mail with no credential"
        return
    reply = None if writer.credential is Credential.OTHER_ADDRESS else InReplyTo(prepared.message_id)
    receipt = _first_words(hosted, prepared, writer, request)
    if writer.trust > Trust.FROM_ALONE:
        _welcome_back(hosted, seat, prepared, receipt)
        players.remember_endings(
            work, seat, request.endings if request.chat or request.post or request.commands else []
        )

    asked = work.get(Held, writer.held_id) if writer.held_id else None
    confirmed = Request()
    if asked and asked.kind == kept_posts.POST and request.post:  # it is mended, or replaced
        if writer.trust > Trust.FROM_ALONE and not (request.mends or asked.done):
            receipt.say("kept_post_dropped")
        asked.done |= writer.trust > Trust.FROM_ALONE
        asked = None
    if "CONFIRM" in request.verbs:
        confirmed = holding.take_up(hosted, seat, receipt, asked if writer.trust > Trust.FROM_ALONE else None)
    decision = authorise(hosted, seat, writer, request, confirmed, mail.arrived_at)
    _hold(hosted, seat, writer, decision, receipt)

    now = decision.now
    posts = bool(now.orders) and not hosted.pace.has_sheets
    if posts and hosted.game.status == Status.PAUSED:
        mail.status = "waiting"
        receipt.done("post_waits")
        receipt_mail.send(work, receipt, address, reply, hosted, seat)
        return
    _show_answers(hosted, request, prepared.answers, receipt)
    if hosted.pace.has_sheets:
        filing.change_sheet(hosted, seat, now, receipt, mail.arrived_at)
        is_faulty = any(not fault.in_press for fault in request.errors)
        if writer.trust >= Trust.REPLY and not writer.doubt and is_faulty and hosted.sheet(seat):
            seat.sheet_faulty = True
            deadlines.reckon(hosted)
    _obey_commands(hosted, seat, writer, now, receipt)
    if posts:
        filing.post(hosted, seat, now.orders, receipt, reply)
        if receipt.changed:
            return

    if request.post and receipt.errors and writer.trust >= Trust.REPLY:
        kept_posts.keep(hosted, seat, request, receipt)
    _explain_silence(hosted, seat, request, receipt)
    if asked and not _settles_held(request):
        holding.ask_again(hosted, receipt, asked, adding=bool(request.orders))
    if writer.trust >= Trust.REPLY and not writer.doubt and hosted.pace.has_sheets:
        filing.offer_corrections(hosted, seat, receipt)
    if may_answer:
        receipt_mail.send(work, receipt, address, reply, hosted, seat)


def _may_answer(hosted: HostedGame, seat: Seat, writer: Writer, request: Request, fingerprint: str) -> bool:
    """The caps that end a loop with a robot. A seat's own mail is acted on even when it is not answered."""
    work = hosted.work
    if writer.trust is Trust.FROM_ALONE:
        return rate_limits.may_answer_unproven(work, hosted.address(seat) or "")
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
    elif prepared.unread:
        receipt.say("unread_files", names=prepared.unread[:5])
    return receipt


def _welcome_back(hosted: HostedGame, seat: Seat, prepared: Prepared, receipt: Receipt) -> None:
    if prepared.sender.address == hosted.address(seat):
        alerts.reachable(hosted, seat)
    if hosted.is_owner(seat, prepared.sender.address):
        players.learn_name(hosted.work, seat, prepared.sender.name)
    if pausing.welcome_back(hosted, seat):
        receipt.say("back_in_charge")


def _hold(hosted: HostedGame, seat: Seat, writer: Writer, decision: Decision, receipt: Receipt) -> None:
    later, receipt.strays = decision.later, decision.now.strays
    if not (later.orders or later.commands):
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


def _obey_commands(hosted: HostedGame, seat: Seat, writer: Writer, request: Request, receipt: Receipt) -> None:
    asked, address = len(request.queries), hosted.address(seat) or ""
    signed_on = writer.credential is Credential.PASSWORD
    for command in sorted(request.commands, key=lambda command: command.has(Trait.LAST)):
        asked += command.has(Trait.COSTLY)
        if command.has(Trait.COSTLY) and asked > MOST_QUERIES:
            receipt.refuse(str(command), queries.TOO_MANY)
        else:
            obey(SeatCall(hosted.work, address, receipt, command, hosted, seat, signed_on))


def _settles_held(request: Request) -> bool:
    """Whether it confirms the request that it answers, or replaces it."""
    verbs = request.verbs
    return any(verb in verbs for verb in ("CONFIRM", *WHOLESALE)) or bool(request.orders and not request.adds)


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
