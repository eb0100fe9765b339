"""What must hold for any input. The property tests and tools/fuzz.py both drive these."""

from functools import cache
from itertools import islice

from engine.lines import read_lines
from engine.playtest import Playtest
from pbem.mail import screening
from pbem.mail.authentication import is_forged
from pbem.mail.letter import Letter
from pbem.mail.redaction import readable, redacted
from pbem.mail.replies import MARKER, Reply, Sent, place
from pbem.mail_commands import read_command
from pbem.rulesets import load_ruleset, ruleset_names


def read_mail(raw):
    letter = Letter(raw)
    screening.screen(letter)
    screening.read_bounce(letter)
    is_forged(letter, "mx.example.org")
    reply = Reply(
        place(letter.content.lines), Sent(lambda: (f"{MARKER}\nYour report\n; BUILD 1 Miners AT Mox", "<p>Hi</p>"))
    )
    for piece in reply.pieces[:50]:
        reply.typed(piece)
    # Whatever is stored or sent on must be text that any database and any header can hold.
    facts = letter.sender + letter.sender_name + letter.subject + letter.message_id + letter.digest
    assert facts.isprintable()
    assert isinstance(letter.recipients, str)
    for text in (readable(letter), *letter.content.unread, *(piece.text for piece in reply.pieces)):
        text.encode()
    if blanked := redacted(letter):
        assert Letter(blanked).sender == letter.sender or len(raw) > 4000


@cache
def positions():
    """A seat's view of each ruleset, a few turns in."""
    found = []
    for ruleset in map(load_ruleset, ruleset_names()):
        game = Playtest(ruleset)
        list(islice(game.turns(), 4))
        found.append((ruleset, game.view(game.waiting.seats[0])))
    return found


def parse_orders(text, which):
    ruleset, view = positions()[which % len(positions())]
    lines = read_lines(text)
    for line in lines:
        read_command(line)
        if ruleset.queries:
            ruleset.queries.read(view, line)
    parsed = ruleset.parse(view, lines)
    spelt = [order.text for order in parsed.orders]
    again = ruleset.parse(view, read_lines("\n".join(spelt)))
    assert [order.text for order in again.orders] == spelt
    assert [order.action for order in again.orders] == [order.action for order in parsed.orders]
    ruleset.forecast(view, parsed.orders)
