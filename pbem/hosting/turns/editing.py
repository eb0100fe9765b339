"""A GM's edit of the position. It is checked by the rules, recorded and announced."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from engine.names import Names
from engine.ruleset import GameOver, RuleError
from engine.toml_files import as_toml, check_new_file, same_key
from pbem.errors import PbemError, describe
from pbem.hosting import house_rules
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.sending.outbox import tell
from pbem.hosting.statuses import OPEN
from pbem.hosting.turns import deadlines, endings, report_jobs, steps


def position(hosted: HostedGame) -> Any:
    return msgspec.json.decode(hosted.ruleset.dump(hosted.state))


class NoSuchKey(PbemError):
    pass


def with_scenario(hosted: HostedGame, data: Any, text: str) -> Any:
    """The position with all that a scenario's text gives."""
    ruleset = hosted.ruleset
    try:
        check_new_file(text)
        return msgspec.json.decode(ruleset.dump(ruleset.edited(ruleset.load(msgspec.json.encode(data)), text)))
    except (RuleError, msgspec.ValidationError) as error:
        raise PbemError(str(error)) from None


def _is_a_scenarios(path: list[str], scenario: Any) -> bool:
    """Whether the path leads through a scenario. It may leave it by a new key, but not by a misspelt one."""
    for depth, part in enumerate(path):
        if not isinstance(scenario, Mapping):
            break
        if (key := same_key(part, scenario)) is None:
            return depth > 0 and not Names(scenario).is_near(part)
        scenario = scenario[key]
    return True


def with_assignments(hosted: HostedGame, data: Any, assignments: Sequence[str]) -> Any:
    """A path is one of the position's JSON, or else one of a scenario, such as houses.Lortran.forces.Mox."""
    for assignment in assignments:
        path, equals, text = assignment.partition("=")
        try:
            assign(data, [f"{path}{equals}{same_key(text, (seat.name for seat in hosted.players)) or text}"])
        except NoSuchKey as error:
            overlay: Any = int(text) if text.strip().isdecimal() and len(text) < 20 else text
            for key in reversed(path.strip().split(".")):
                overlay = {key: overlay}
            has_scenarios = "scenario" in hosted.ruleset.file_options
            if not (has_scenarios and _is_a_scenarios(path.strip().split("."), hosted.ruleset.scenario(hosted.state))):
                raise error from None
            data = with_scenario(hosted, data, as_toml(overlay))
    return data


def assign(data: Any, assignments: Sequence[str]) -> None:
    """Apply each `a.b.0.c=value`, where the value is JSON or else plain text."""
    for assignment in assignments:
        path, equals, text = assignment.partition("=")
        if not equals:
            raise PbemError(f'"{assignment}" has no value; write it like path.to.key=12.')
        holder, key, place = data, None, data
        for part in path.strip().split("."):
            keys = list(place) if isinstance(place, dict) else range(len(place)) if isinstance(place, list) else []
            key = next((key for key in keys if str(key).lower() == part.lower()), None)
            if key is None:
                raise NoSuchKey(Names(map(str, keys)).explain(part, "key").replace("your report", "--dump"))
            holder, place = place, place[key]
        try:
            holder[key] = msgspec.json.decode(text)
        except msgspec.DecodeError:
            holder[key] = text


def _changes(old: Any, new: Any, path: str = "") -> list[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        return [line for key in old | new for line in _changes(old.get(key), new.get(key), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [line for n, (a, b) in enumerate(zip(old, new, strict=True)) for line in _changes(a, b, f"{path}.{n}")]
    return [] if old == new else [f"{path[1:]}: {str(old)[:60]} -> {str(new)[:60]}"]


def _unread(given: Any, kept: Any, path: str = "") -> list[str]:
    """The keys that loading dropped, which are misspellings."""
    if isinstance(given, dict) and isinstance(kept, dict):
        lost = [f"{path}{key}" for key in given if key not in kept and given[key]]
        return lost + [name for key in given if key in kept for name in _unread(given[key], kept[key], f"{path}{key}.")]
    if isinstance(given, list) and isinstance(kept, list):
        return [
            name for n, (a, b) in enumerate(zip(given, kept, strict=False)) for name in _unread(a, b, f"{path}{n}.")
        ]
    return []


def checked(hosted: HostedGame, data: Any) -> tuple[Any, list[str]]:
    """An edited position as a state, with a line for each change."""
    ruleset = hosted.ruleset
    hosted.require(*OPEN)
    try:
        state = ruleset.load(msgspec.json.encode(data))
        ruleset.validate(state)
        status = ruleset.waiting(state)
        for seat in hosted.players:
            ruleset.view(state, seat.name)
    except Exception as error:
        cause = str(error) if isinstance(error, RuleError | msgspec.MsgspecError) else describe(error)
        raise PbemError(f"That position cannot be played, so nothing changed: {cause.rstrip('.')}.") from None
    kept = msgspec.json.decode(ruleset.dump(state))
    if unread := _unread(data, kept):
        raise PbemError(f"The position has no key {unread[0]}, so nothing changed; check its spelling.")
    if isinstance(status, GameOver):
        raise PbemError("That position is already won, so nothing changed.", "Use `pbem game end` to end the game.")
    changes = _changes(position(hosted), kept)
    if not changes:
        raise PbemError("The position is as it was, so nothing was recorded.")
    return state, changes


def edit(hosted: HostedGame, data: Any, note: str = "") -> None:
    """Players are told of the edit, but not of what it changed, which may be secret."""
    state, changes = checked(hosted, data)
    before = house_rules.options_in_force(hosted)
    step = steps.new_step(hosted, "edit", hosted.game.turn, {"note": note}, state)
    steps.append(hosted, step)
    steps.await_seats(hosted, hosted.ruleset.waiting(state))
    deadlines.reckon(hosted)
    hosted.log(f"The GM edited the position ({'; '.join(changes[:20])}). {note}".strip())
    changed = {
        name: (before[name], now) for name, now in house_rules.options_in_force(hosted).items() if now != before[name]
    }
    for seat in hosted.audience:
        tell(hosted, seat, "edited", below=[("options_changed", {"changed": changed})], note=note)
    readers = [] if hosted.pace.is_story else [seat.name for seat in hosted.players]
    report_jobs.order(hosted, report_jobs.Task(readers=readers, deadline=hosted.game.closes_at))
    endings.end_if_settled(hosted)
