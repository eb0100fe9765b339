"""Stages 5 to 7 in one short transaction: a prepared mail is authorised, carried out and answered."""

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.operations import encrypted_mail
from pbem.hosting.people import password_checks
from pbem.hosting.sending import alerts, rate_limits
from pbem.hosting.service import Work
from pbem.inbound import seat_mail, sent_mail, stranger_mail
from pbem.inbound.prepare import OVER_BUDGET, Prepared
from pbem.mail.screening import Bounce
from pbem.passwords import blank_passwords
from pbem.store.schema import Inbox, Seat

ALERTS_AN_HOUR = 10  # of mail set aside


def execute(work: Work, mail: Inbox, prepared: Prepared) -> None:
    """Leaves the mail's status and note as they are to stay."""
    writer, request, sender = prepared.writer, prepared.request, prepared.sender.address
    mail.status, mail.note = "done", ""
    if writer is None or request is None:
        mail.status, mail.note = "ignored", prepared.verdict or ""
        if prepared.bounce:
            _note_bounce(work, prepared.bounce)
    elif _is_a_copy(work, mail, prepared):
        mail.status, mail.note = "ignored", "a copy of an earlier mail"
    else:
        if writer.failed_sign_on and writer.failed_sign_on.seat_id:
            password_checks.count_failure(*HostedGame.with_seat(work, writer.failed_sign_on.seat_id), sender)
        if writer.seat_ids:
            seat_mail.execute(*HostedGame.with_seat(work, writer.seat_ids[0]), mail, prepared, writer, request)
        else:
            stranger_mail.execute(work, mail, prepared, writer, request)
    if prepared.limit == OVER_BUDGET:
        set_aside(work, mail, "it took too much time or memory to read")
    elif mail.status == "waiting" and prepared.blanked:
        encrypted_mail.encrypt(work, mail, prepared.blanked)
    elif prepared.blanked or mail.encrypted:
        mail.raw, mail.encrypted = prepared.blanked or encrypted_mail.whole(work, mail), None


def _is_a_copy(work: Work, mail: Inbox, prepared: Prepared) -> bool:
    """The digest knows a copy by its bytes; this knows one that a server has encoded anew on the way."""
    claim = prepared.writer and prepared.writer.claim
    key = f"mail {prepared.sender.address} {prepared.message_id} {claim and claim.round} {prepared.fingerprint}"
    return bool(prepared.message_id) and not rate_limits.claim(work, key, mail.id)


def _note_bounce(work: Work, bounce: Bounce) -> None:
    """Anyone can write a bounce, so it counts only if it quotes the token of a mail that we sent."""
    ours = next(filter(None, (sent_mail.sent_mail(work, token) for token in bounce.tokens)), None)
    seat = work.session.get(Seat, ours.seat_id) if ours and ours.seat_id and ours.status == "sent" else None
    if ours and seat and seat.address == ours.recipient:
        alerts.bounced(HostedGame.of(work, seat.game_id), seat, bounce.cause)


def set_aside(work: Work, mail: Inbox, cause: str, prepared: Prepared | None = None) -> None:
    mail.status, mail.note = "aside", blank_passwords(cause)[:500]
    if prepared is None or prepared.blanked:
        encrypted_mail.encrypt(work, mail, prepared.blanked if prepared else None)
    text = (
        f"Mail {mail.id}, from {mail.sender or 'no address'}, could not be dealt with ({mail.note}). It is kept: "
        f"`pbem mail show {mail.id}` shows it, and `pbem mail retry {mail.id}` tries it again."
    )
    if rate_limits.count(work, "alerts of mail set aside") <= ALERTS_AN_HOUR:
        alerts.alert(work, f"aside {mail.id}", "A mail was set aside", text)
