"""Prose, whispers and scenes."""

import re

from engine.events import EVERYONE
from engine.names import Names
from games.fading_suns.actions import BeginScene, EndWhisper, Say, Whisper
from games.fading_suns.events import Said, SceneBegan
from games.fading_suns.post import Post, look_up, same_name
from games.fading_suns.state import NARRATOR, circle


def means_everyone(post: Post, names: tuple[str, ...]) -> bool:
    taken = [*post.campaign.players, *post.cast]
    return len(names) == 1 and names[0].lower() in ("everyone", "all") and not same_name(names[0], taken)


def say(post: Post, action: Say) -> None:
    """An event for each paragraph, so that a break in the prose does not show where something private stood."""
    post.events += [Said(post.audience, post.seat, text) for text in re.split(r"\n{2,}", action.text)]


def whisper(post: Post, action: Whisper) -> None:
    players = post.campaign.players
    if means_everyone(post, action.seats):
        post.audience = circle(*players)
        return
    seats = Names([NARRATOR, *players], {name: one.player for name, one in post.cast.items() if one.player})
    remedy = "Your words go on the lines below, or after a colon."
    post.audience = circle(post.seat, *(look_up(text, seats, "seat", remedy) for text in action.seats))


def end_whisper(post: Post, action: EndWhisper) -> None:
    post.audience = EVERYONE


def begin_scene(post: Post, action: BeginScene) -> None:
    post.narrator_only("begin a scene")
    post.must_reach(EVERYONE, "A scene is the whole table's")
    post.campaign.scene += 1
    title = "; ".join(filter(None, [action.title, action.remark]))
    post.events.append(SceneBegan(EVERYONE, post.seat, post.campaign.scene, title))
