"""An order mail's way to its receipt."""

import asyncio
import statistics
import time
from contextlib import closing
from datetime import timedelta
from itertools import islice

from sqlmodel import col

from pbem.daemon.loop import Daemon
from pbem.store.schema import Inbox, Outbox
from tests.bench import stage, yardsticks
from tests.bench.measuring import MANY, count, new_world, replies, report, timed
from tests.support.network import Smtp
from tests.support.programs import HOST, Dovecot, Serve, eventually
from tests.support.world import LORTRAN, SERVICE


def served_stream(world, mails, smtp_port):
    """Seconds a mail, through the real daemon."""
    world.configure(f'[smtp]\nhost = "{HOST}"\nport = {smtp_port}\nsecurity = "none"')
    with Serve(world.config) as daemon:
        time.sleep(4)
        began = time.perf_counter()
        for raw in mails:
            world.drop(raw)
        eventually(lambda: daemon.log.count("sent receipt") == len(mails))
        return (time.perf_counter() - began) / len(mails)


def mail():
    """Three streams of each kind by turns, since a shared machine's speed drifts."""
    with new_world() as plain, new_world() as wordy, stage.smtp_sink() as port:
        canonical, in_other_words = replies(plain, 20), replies(wordy, 20, stage.a_tenth_in_other_words())
        laps = []
        for lap in range(3):
            mails = list(islice(canonical, MANY))
            floor = yardsticks.floor(mails, plain.folder / f"floor-{lap}.sqlite", port)
            guessed = list(islice(in_other_words, MANY))
            laps.append((floor, served_stream(plain, mails, port), served_stream(wordy, guessed, port)))
        assert count(plain, col(Outbox.subject).like("% in")) == 3 * MANY
        assert count(wordy, col(Outbox.text).like("%guess 1:%")) > MANY
    floor, ours, with_guesses = map(statistics.median, zip(*laps, strict=True))
    report("One order mail, in a stream of 1,000", ours, "ms", "the floor", 3.5, floor)
    report("  when a tenth of the lines need a guess", with_guesses, "ms", "with none", 1.2, ours)


def latency():
    with new_world() as world, closing(Dovecot()) as dovecot, closing(Smtp()) as smtp:
        mails, waits = list(islice(replies(world, 5), 60)), []
        world.configure(dovecot.settings(SERVICE) + smtp.settings())
        world.exchange()
        with Serve(world.config):
            time.sleep(4)
            for raw in mails:
                dovecot.deliver(SERVICE, raw)
                arrived = time.monotonic()
                eventually(lambda: len(smtp.times) > len(waits))
                waits.append(smtp.times[-1] - arrived)
                time.sleep(0.3)
        report("Arrival in Dovecot to receipt, 95th percentile", statistics.quantiles(waits, n=20)[-1], "s", "", 1)


def load():
    with new_world() as world, closing(Smtp()) as smtp:
        mails, waits = replies(world, 2), []
        reports = world.all.kind("report")
        ours = [raw for raw in islice(mails, 200) if LORTRAN.encode() not in raw.partition(b"\n\n")[0]]
        world.configure(smtp.settings())
        with Serve(world.config) as daemon:
            time.sleep(4)
            for costly in stage.costly_mails(reports.to(LORTRAN)[0]):
                world.drop(costly)
            while daemon.log.count(" from zed@") + daemon.log.count(f" from {LORTRAN}") < 4:
                world.drop(ours.pop())
                answered = lambda: sum(LORTRAN.encode() not in raw[:500] for raw in smtp.raw) > len(waits)  # noqa: E731
                waits.append(timed(eventually, answered))
    report("The slowest receipt beside four costly mails", max(waits), "s", "", 2)


def stream(world, mails):
    for mail in mails:
        world.drop(mail)
    return timed(asyncio.run, Daemon(world.service).once()) / len(mails)


def stored_mail():
    with new_world() as small, new_world() as large:
        mails, times = {}, {small: [], large: []}
        for world, stored in ((small, 100), (large, 100_000)):
            mails[world] = replies(world, 2)
            shared = {"subject": "old", "pruned": False}
            mail_in = shared | {"status": "done", "tries": 1, "note": "", "junk": False, "sender": "a@example.com"}
            mail_in |= {"arrived_at": world.now - timedelta(days=1), "size": 4000, "raw": bytes(4000)}
            mail_out = shared | {"status": "sent", "priority": 0, "attempts": 0, "error": "", "kind": "receipt"}
            mail_out |= {"queued_at": world.now, "recipient": "a@example.com", "format": "all", "headers": {}}
            mail_out |= {"text": "x" * 1500, "html": "x" * 3000}
            with world.service.database.writing() as connection:
                connection.execute(Inbox.__table__.insert(), [mail_in | {"digest": str(n)} for n in range(stored)])
                connection.execute(
                    Outbox.__table__.insert(), [mail_out | {"message_id": str(n)} for n in range(stored)]
                )
        for _ in range(60):
            for world in (small, large):
                times[world].append(stream(world, [next(mails[world])]))
    report(
        "A receipt with 100,000 mails stored",
        statistics.median(times[large]),
        "ms",
        "with 100",
        1.2,
        statistics.median(times[small]),
    )
