"""What pbem is measured against: the `diplomacy` package, and the bare work for one mail."""

import email
import email.policy
import random
import smtplib
import sqlite3
import statistics
import sys
import time
from email.message import EmailMessage
from pathlib import Path

from tests.support.programs import HOST

sys.path.append(str(Path(sys.prefix) / "peer"))


def peer(phases=100):
    """Mean seconds for a phase of random play, and for drawing its map."""
    from diplomacy import Game

    dice, game, phase_times, map_times = random.Random(1), Game(), [], []
    for _ in range(phases):
        game = Game() if game.is_game_done else game
        legal = game.get_all_possible_orders()
        chosen = {
            power: [dice.choice(sorted(legal[at])) for at in sorted(places) if legal[at]]
            for power, places in sorted(game.get_orderable_locations().items())
        }
        began = time.perf_counter()
        for power, orders in chosen.items():
            game.set_orders(power, orders)
        game.process()
        played = time.perf_counter()
        game.render()
        phase_times.append(played - began)
        map_times.append(time.perf_counter() - played)
    return statistics.mean(phase_times), statistics.mean(map_times)


def floor(mails, file, smtp_port):
    """Seconds a mail to parse it, commit a row, build an answer and send it."""
    database = sqlite3.connect(file)
    database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE mail (raw BLOB)")
    began = time.perf_counter()
    with smtplib.SMTP(HOST, smtp_port) as smtp:
        for raw in mails:
            mail = email.message_from_bytes(raw, policy=email.policy.default)
            text = mail.get_body(("plain",)).get_content()
            with database:
                database.execute("INSERT INTO mail VALUES (?)", [raw])
            answer = EmailMessage()
            answer["From"], answer["To"], answer["Subject"] = "judge@example.org", mail["From"], "Orders in"
            answer["In-Reply-To"] = mail["Message-ID"]
            answer.set_content(text.partition("\n\n")[0])
            smtp.send_message(answer)
    return (time.perf_counter() - began) / len(mails)
