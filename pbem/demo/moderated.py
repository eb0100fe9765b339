"""The demo of a game that its GM settles by hand: two sealed auctions, the second for the win."""

import asyncio
from typing import TYPE_CHECKING

from pbem.demo.players import Player

if TYPE_CHECKING:
    from pbem.demo.show import Demo

# What the GM replies to the opening, and to each round of the ruleset's sample play.
RESULTS = (
    """/all
The president has fled. Each of you has **10 coins**, and every bid is paid.
First the radio station is for sale, and then the palace, which wins the game.
/label The radio station""",
    """/all
The **Army** has the radio station, and plays marches all night.
/to Army
The radio hears things: the Navy has 7 coins left.
/label The palace""",
    """/all
The palace goes to the **Navy**, for 7 coins.
/winners Navy""",
)


async def bid(demo: "Demo", player: Player, is_shown: bool) -> None:
    for text in (text for seat, text in demo.ruleset.sample_play if seat == player.seat):
        await player.reply(await player.receive("report"), text)
        demo.say(f"{player.seat} replied, and has a receipt: {(await player.receive('receipt'))['Subject']}")
    last = await player.receive("report")
    if is_shown:
        demo.display(f"{player.seat}'s last report", last)


async def settle(demo: "Demo", gm: Player) -> None:
    for turn, text in enumerate(RESULTS):
        sheets = await gm.receive("alert")
        sent = await gm.reply(sheets, text)
        preview = await gm.receive("receipt")
        await gm.reply(preview, "/release")
        await gm.receive("receipt")
        if turn == 1:
            demo.display("The GM is mailed the sealed orders", sheets, most=22)
            demo.display("The GM's reply", sent, most=len(text.splitlines()) + 7)
            demo.display("The preview, which the GM answers with /release", preview)
        demo.say(f"The GM has released the result of turn {turn}.")


async def play(demo: "Demo", players: list[Player], gm: Player | None) -> None:
    """With no scripted GM, the user is the GM."""
    bidding = (bid(demo, player, player is players[0]) for player in players)
    await asyncio.gather(*bidding, settle(demo, gm) if gm else asyncio.Event().wait())
