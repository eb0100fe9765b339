"""Games of four-House Emporex at turn 15, ready to be measured."""

import multiprocessing
import re
import time
import uuid
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from itertools import count, cycle, islice

from engine.lines import read_lines
from engine.playtest import Playtest
from pbem.hosting.club import games
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.turns import deadlines, sheets, steps
from pbem.rulesets import load_ruleset
from tests.mail.clients import inner, rich
from tests.support.network import Smtp
from tests.support.world import PLAYERS, envelope, fresh, html_of, quoted, recipient, reply, text_of

EMPOREX = load_ruleset("emporex")
TURN = 15


@cache
def positions():
    """Twenty states on which all four Houses give orders for turn 15, each with the bots' sheets."""

    def found():
        for seed in count():
            game = Playtest(EMPOREX, seed=f"bench {seed}")
            if len(list(islice(game.turns(), TURN - 1))) == TURN - 1 and len(getattr(game.waiting, "seats", ())) == 4:
                yield EMPOREX.dump(game.state), {seat: game.bot_text(seat) for seat in game.seats}

    return list(islice(found(), 20))


def plant(hosted, number, turn=TURN):
    """Put one of the positions in force, with its sheets filed and its deadline a day off."""
    saved, texts = positions()[number % len(positions())]
    state = EMPOREX.load(saved)
    steps.append(hosted, steps.new_step(hosted, "edit", turn, {}, state))
    steps.await_seats(hosted, EMPOREX.waiting(state))
    hosted.game.status, hosted.game.turn = "running", turn
    deadlines.set_deadline(hosted, hosted.work.now + timedelta(days=1))
    for seat in hosted.players:
        orders = EMPOREX.parse(hosted.view(seat), read_lines(texts[seat.name])).orders
        sheets.file_sheet(hosted, seat, [order.text for order in orders], "player", hosted.work.now)


def new_games(service, how_many, prefix="g"):
    """Each has dice of its own, or one game's maps would be found in the cache by the next."""
    ids = []
    with service.write() as work:
        for number in range(how_many):
            hosted = games.create(
                work, games.Plan(f"{prefix}{number}", "emporex", list(PLAYERS.items()), seed=f"bench {number}")
            )
            plant(hosted, number)
            ids.append(hosted.game.id)
    return ids


def replant(service, game_id, number, turn):
    with service.write() as work:
        plant(HostedGame.of(work, game_id), number, turn)


def order_mails(asked):
    """Endless replies to the reports, each with a Message-ID of its own."""
    for raw in cycle(_order_mail(report, orders, number) for number, (report, orders) in enumerate(asked)):
        yield re.sub(rb"<\w+@client.example>", f"<{uuid.uuid4().hex}@client.example>".encode(), raw, count=1)


def _order_mail(report, orders, number):
    """By turns as a phone sends it, and as Gmail does, with the report quoted in both text and HTML."""
    if number % 2:
        return reply(report, orders).as_bytes()
    typed = "".join(f"<div>{line}</div>" for line in orders.splitlines())
    markup = f"{typed}<div>On Mon, 2 Nov 2026, pbem wrote:</div><blockquote>{inner(html_of(report))}</blockquote>"
    text = f"{orders}\n\nOn Mon, 2 Nov 2026, pbem wrote:\n{quoted(text_of(report))}"
    return rich(envelope(report), markup, text).as_bytes()


def a_tenth_in_other_words():
    """Gives a function that wraps every tenth line, of all the sheets that it gets, in words that need a guess."""
    ways = cycle(["Right then, {} and hang the cost", "{} because nobody else will", "Kindly do the needful: {}"])
    numbers = count(1)
    return lambda sheet: "\n".join(
        line if next(numbers) % 10 else next(ways).format(line.lower()) for line in sheet.splitlines()
    )


def costly_mails(report):
    """Stacked accents and empty lines from a stranger, and faulty orders and large queries from a player."""
    side = "{} Psychic Veterans, 12 Prisoners, 12 {}, 13 House Troops"
    queries = [f"ODDS {side.format(13 - n, 'Transhumans')} VS {side.format(13, 'Technomessiahs')}" for n in range(10)]
    return [
        fresh("zed@example.com", "a" + "\u0301" * 100_000 + "\u0316" * 100_000),
        envelope(None, "zed@example.net").as_bytes() + b"hi" + b"\n" * 9_000_000,
        fresh(recipient(report), "".join(f"MOVE a {'from x to ' * 90}{n}\n" for n in range(2000))),
        reply(report, "\n".join(queries)),
    ]


class _Sink(Smtp):
    async def handle_DATA(self, server, session, envelope):
        return "250 OK"


def _serve(ports):
    ports.put(_Sink().port)
    time.sleep(3600)


@contextmanager
def smtp_sink():
    """An SMTP server in another process, so that its work is not counted as ours. Gives its port."""
    context = multiprocessing.get_context("spawn")
    ports = context.Queue()
    process = context.Process(target=_serve, args=(ports,), daemon=True)
    process.start()
    try:
        yield ports.get()
    finally:
        process.kill()
