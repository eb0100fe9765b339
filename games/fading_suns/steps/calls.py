"""The narrator calls for a roll, or thinks better of it."""

from engine.forms import OrderError
from games.fading_suns.actions import CallFor, Cancel
from games.fading_suns.events import Called, Cancelled
from games.fading_suns.post import Post
from games.fading_suns.state import Call, Character, covers, hears
from games.fading_suns.steps.goals import trait_names
from games.fading_suns.steps.talk import means_everyone


def call_for(post: Post, action: CallFor) -> None:
    post.narrator_only("call for a roll")
    called = _called(post, action.characters)
    traits = trait_names(action.goal.names, called, post.tables)
    call = Call(post.audience, traits, sum(action.goal.modifiers), action.remark)
    for character in called:
        if len(character.calls) >= (most := post.tables.limits.calls):
            raise OrderError(f'{character.name} owes {most} rolls already. Wait, or "/cancel" them.')
        character.calls.append(call)
    names = tuple(character.name for character in called)
    post.events.append(Called(call.to, post.seat, names, call.traits, call.modifier, call.remark))


def _called(post: Post, texts: tuple[str, ...] | None) -> list[Character]:
    if texts is None or means_everyone(post, texts):
        if called := [one for one in post.cast.values() if one.player and hears(one.player, post.audience)]:
            return called
        raise OrderError("No player who would hear this call has a character.")
    called = list({one.name: one for one in map(post.find, texts)}.values())
    for character in called:
        if character.player is None or not hears(character.player, post.audience):
            raise OrderError(f'No player would hear this call for {character.name}. Use "/roll ... for" yourself.')
    return called


def cancel(post: Post, action: Cancel) -> None:
    """In a whisper it withdraws only what was as private."""
    post.narrator_only("cancel a call")
    character = post.find(action.character)
    waiting = [call.to for call in character.calls] + [aid.to for aid in character.aids]
    audiences = [audience for audience in dict.fromkeys(waiting) if covers(post.audience, audience)]
    if not audiences:
        raise OrderError(f"No call or aid waits for {character.name} before this audience.")
    character.calls = [call for call in character.calls if call.to not in audiences]
    character.aids = [aid for aid in character.aids if aid.to not in audiences]
    post.events += [Cancelled(audience, post.seat, character.name) for audience in audiences]
