"""Prose, whispers, talk out of character, nudges and scenes."""

import re

from engine.events import EVERYONE
from engine.forms import OrderError
from games.fading_suns.actions import BeginScene, EndWhisper, InCharacter, Nudge, OutOfCharacter, Say, Whisper
from games.fading_suns.events import Nudged, Said, SceneBegan
from games.fading_suns.post import Post, same_name
from games.fading_suns.state import NARRATOR, circle
from games.fading_suns.view import view_of

_EVERYONE = ("everyone", "everybody", "all", "the party", "the players", "all players")


def means_everyone(post: Post, names: tuple[str, ...]) -> bool:
    taken = [*post.campaign.players, *post.campaign.departed, *post.cast]
    return len(names) == 1 and names[0].lower() in _EVERYONE and not same_name(names[0], taken)


def say(post: Post, action: Say) -> None:
    """An event for each paragraph, so that a break in the prose does not show where something private stood."""
    for text in re.split(r"\n{2,}", action.text):
        post.events.append(_said_out_of_character(post, text) if post.ooc else Said(post.audience, post.seat, text))


def out_of_character(post: Post, action: OutOfCharacter) -> None:
    if action.text is None:
        post.ooc = True
    else:
        post.events.append(_said_out_of_character(post, "; ".join(filter(None, [action.text, action.remark]))))


def _said_out_of_character(post: Post, text: str) -> Said:
    """Ruling: it never widens a whisper. "/ooc may I betray him?" is a likely reply to one."""
    if post.audience == EVERYONE:
        return Said(circle(*post.campaign.players), post.seat, text, "table")
    return Said(post.audience, post.seat, text, "whisper")


def in_character(post: Post, action: InCharacter) -> None:
    post.ooc = False


def whisper(post: Post, action: Whisper) -> None:
    post.audience = circle(
        post.seat, *_seats(post, action.seats, "Your words go on the lines below, or after a colon.")
    )
    post.ooc = False


def end_whisper(post: Post, action: EndWhisper) -> None:
    post.audience, post.ooc = EVERYONE, False


def _seats(post: Post, names: tuple[str, ...], remedy: str = "") -> list[str]:
    return post.campaign.players if means_everyone(post, names) else [post.find_seat(text, remedy) for text in names]


def nudge(post: Post, action: Nudge) -> None:
    """Each seat hears of its own nudge alone, as the reason may be a secret call."""
    post.narrator_only("nudge")
    if action.seats:
        seats = _seats(post, action.seats, "A remark goes after a semicolon.")
    else:
        view = view_of(post.campaign, NARRATOR)
        seats = [one.player for one in (*view.owing, *view.yet_to_act) if one.player] + view.yet_to_post
    nudged = [seat for seat in post.campaign.players if seat in seats]
    if not nudged:
        raise OrderError("No player owes a roll, an action or a post. To nudge one all the same, name the player.")
    post.events += [Nudged(circle(seat), post.seat, seat, action.remark) for seat in nudged]


def begin_scene(post: Post, action: BeginScene) -> None:
    post.narrator_only("begin a scene")
    post.must_reach(EVERYONE, "A scene is the whole table's")
    campaign = post.campaign
    campaign.end_combat()
    campaign.scene += 1
    campaign.scene_title, campaign.posted = "; ".join(filter(None, [action.title, action.remark])), []
    post.events.append(SceneBegan(EVERYONE, post.seat, campaign.scene, campaign.scene_title))


def note_post(post: Post) -> None:
    """Only what is in the story counts: the list is open to all, and would otherwise give a whisper away."""
    if post.last_event(EVERYONE) and post.seat not in post.campaign.posted:
        post.campaign.posted.append(post.seat)
