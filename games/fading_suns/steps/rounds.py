"""Rounds of combat. Ruling: the rules have none, so here each character acts once a round, in any order."""

from engine.events import EVERYONE, Audience
from engine.forms import OrderError
from games.fading_suns.actions import Done, EndCombat, OpenRound
from games.fading_suns.events import CombatEnded, RoundBegan, TurnEnded
from games.fading_suns.post import Post
from games.fading_suns.state import Character, covers, hears
from games.fading_suns.steps.talk import means_everyone


def open_round(post: Post, action: OpenRound) -> None:
    post.narrator_only("open a round")
    post.must_reach(EVERYONE, "A round is the whole table's")
    campaign = post.campaign
    fighters = [one for one in campaign.characters if one.fighting] if action.characters is None else []
    if not fighters:
        fighters = [one for text in action.characters or [None] for one in _meant(post, text)]
    if not fighters:
        raise OrderError('No player has a character yet. Name those who fight, as in "/round Estaban, Guard".')
    names = sorted({post.mention(one, EVERYONE) for one in fighters})
    campaign.round += 1
    for character in campaign.characters:
        character.fighting, character.acted = character.name in names, []
    post.events.append(RoundBegan(EVERYONE, post.seat, campaign.round, tuple(names)))


def _meant(post: Post, text: str | None) -> list[Character]:
    if text is None or means_everyone(post, (text,)):
        return [one for one in post.campaign.characters if one.player]
    return [post.find(text)]


def end_combat(post: Post, action: EndCombat) -> None:
    post.narrator_only("end a fight")
    post.must_reach(EVERYONE, "A round is the whole table's")
    _need_a_round(post)
    post.campaign.end_combat()
    post.events.append(CombatEnded(EVERYONE, post.seat))


def done(post: Post, action: Done) -> None:
    """One who has acted in secret may still say this before the table, which would otherwise go on waiting."""
    character, to = post.actor(action.character, "act for"), post.audience
    _need_a_round(post)
    if any(covers(seen, to) for seen in character.acted):
        raise _has_acted(post, character)
    _note_action(post, character, to)
    post.events.append(TurnEnded(to, post.seat, post.mention(character, to), action.remark))


def spend_action(post: Post, character: Character, audience: Audience) -> None:
    """An action that the writer did not see is not held against them, as the refusal would give it away."""
    if post.campaign.round:
        if any(hears(post.seat, seen) for seen in character.acted):
            raise _has_acted(post, character)
        _note_action(post, character, audience)


def draw_in(post: Post, character: Character, audience: Audience) -> None:
    """Whoever acts or is attacked before the table is in the fight from then on."""
    if post.campaign.round and audience == EVERYONE:
        character.fighting = True


def _note_action(post: Post, character: Character, audience: Audience) -> None:
    character.acted.append(audience)
    draw_in(post, character, audience)


def _need_a_round(post: Post) -> None:
    if not post.campaign.round:
        raise OrderError('No round of combat is open, so leave this line out. The narrator opens one with "/round".')


def _has_acted(post: Post, character: Character) -> OrderError:
    remedy = (
        'Open the next with "/round".'
        if post.narrating
        else "Send the post again without this line, and wait for the next round."
    )
    return OrderError(f"{character.name} acts once in round {post.campaign.round}, and has done so. {remedy}")
