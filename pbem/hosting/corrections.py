"""What a GM does when a turn went wrong: roll it back, or edit the position. Both are recorded and announced."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from sqlmodel import col, delete, select, update

from engine.names import Names
from engine.ruleset import GameOver, RuleError
from engine.toml_files import as_toml, same_key
from pbem.errors import PbemError, describe
from pbem.hosting import alerts, deadlines, house_rules, report_jobs, sheets, steps
from pbem.hosting.game_table import GameTable
from pbem.hosting.lifecycle import OPEN, Status
from pbem.hosting.outgoing import tell
from pbem.store.tables import Attendance, Outbox, Report, ReportJob, Step


def last_turn(table: GameTable) -> Step:
    """The turn that a rollback would reopen."""
    game, session = table.game, table.work.session
    if not table.pace.has_deadlines:
        raise PbemError(f"A roll in {table.ruleset.title} cannot be withdrawn; `pbem game edit` corrects a sheet.")
    turns_run = select(Step).where(Step.game_id == game.id, Step.kind == "turn", col(Step.void).is_(False))
    last = session.exec(turns_run.order_by(col(Step.turn).desc()).limit(1)).first()
    if last is None:
        raise PbemError(f"{game.name} has run no turn, so there is none to roll back.")
    return last


def roll_back(table: GameTable, note: str = "") -> None:
    game, session, last = table.game, table.work.session, last_turn(table)
    opened = session.get_one(Step, last.parent_id)
    was_told, seed_known = game.status != Status.HELD, game.status == Status.ENDED
    voided = {seat.name: sheets.lines_in_force(table, seat) for seat in table.players}

    session.exec(update(Step).where(col(Step.game_id) == game.id, col(Step.id) >= last.id).values(void=True))
    of_turn = (col(Report.game_id) == game.id, col(Report.turn) == last.turn)
    session.exec(update(Report).where(*of_turn).values(void=True, archived=False))
    unsent = update(Outbox).where(col(Outbox.game_id) == game.id, col(Outbox.status).in_(("queued", "failed")))
    stale = col(Outbox.report_id).in_(select(Report.id).where(*of_turn)) | col(Outbox.record).is_not(None)
    session.exec(unsent.where(stale | (col(Outbox.kind) == "reminder")).values(status="cancelled"))
    session.exec(delete(Attendance).where(col(Attendance.game_id) == game.id, col(Attendance.turn) >= last.turn))
    session.exec(delete(ReportJob).where(col(ReportJob.game_id) == game.id))
    steps.append(
        table, steps.stored_step(table, "rollback", last.turn, {"note": note}, opened.state, opened.state_version)
    )

    steps.close_sheets(table, everyone=True)
    steps.await_seats(table, table.ruleset.waiting(table.state))
    for seat in table.players:
        before = last.before.get(seat.name, {})
        seat.sheet_id, seat.misses, seat.draw = (
            before.get("sheet_id"),
            before.get("misses", 0) * (before.get("salt") == seat.salt),
            False,
        )
    table.become(Status.PAUSED)
    game.pause_reason, game.turn = f"turn {last.turn} was rolled back", last.turn
    game.resume_at = None
    game.winners, game.ending, game.deadline_fixed = None, "", False
    deadlines.reckon(table)
    alerts.resolve(table.work, f"held {game.id}")
    table.log(f"The GM rolled back {last.label}. {note}".strip())
    for seat in table.audience:
        kept, lost = sheets.lines_in_force(table, seat), voided.get(seat.name, [])
        tell(table, seat, "rolled_back", note=note, was_told=was_told, seed_known=seed_known, sheet=kept, voided=lost)


def position(table: GameTable) -> Any:
    return msgspec.json.decode(table.ruleset.dump(table.state))


class NoSuchKey(PbemError):
    pass


def with_scenario(table: GameTable, data: Any, text: str) -> Any:
    """The position with all that a scenario's text gives."""
    ruleset = table.ruleset
    try:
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


def with_assignments(table: GameTable, data: Any, assignments: Sequence[str]) -> Any:
    """A path is one of the position's JSON, or else one of a scenario, such as houses.Lortran.forces.Mox."""
    for assignment in assignments:
        path, equals, text = assignment.partition("=")
        try:
            assign(data, [f"{path}{equals}{same_key(text, (seat.name for seat in table.players)) or text}"])
        except NoSuchKey as error:
            overlay: Any = int(text) if text.strip().isdecimal() else text
            for key in reversed(path.strip().split(".")):
                overlay = {key: overlay}
            has_scenarios = "scenario" in table.ruleset.file_options
            if not (has_scenarios and _is_a_scenarios(path.strip().split("."), table.ruleset.scenario(table.state))):
                raise error from None
            data = with_scenario(table, data, as_toml(overlay))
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


def checked(table: GameTable, data: Any) -> tuple[Any, list[str]]:
    """An edited position as a state, with a line for each change."""
    ruleset = table.ruleset
    table.require(*OPEN)
    try:
        state = ruleset.load(msgspec.json.encode(data))
        ruleset.validate(state)
        status = ruleset.waiting(state)
        for seat in table.players:
            ruleset.view(state, seat.name)
    except Exception as error:
        cause = str(error) if isinstance(error, RuleError | msgspec.MsgspecError) else describe(error)
        raise PbemError(f"That position cannot be played, so nothing changed: {cause.rstrip('.')}.") from None
    kept = msgspec.json.decode(ruleset.dump(state))
    if unread := _unread(data, kept):
        raise PbemError(f"The position has no key {unread[0]}, so nothing changed; check its spelling.")
    if isinstance(status, GameOver):
        raise PbemError("That position is already won, so nothing changed; use `pbem game end` to end the game.")
    changes = _changes(position(table), kept)
    if not changes:
        raise PbemError("The position is as it was, so nothing was recorded.")
    return state, changes


def edit(table: GameTable, data: Any, note: str = "") -> None:
    """Players are told of the edit, but not of what it changed, which may be secret."""
    state, changes = checked(table, data)
    before = house_rules.options_in_force(table)
    step = steps.new_step(table, "edit", table.game.turn, {"note": note}, state)
    steps.append(table, step)
    steps.await_seats(table, table.ruleset.waiting(state))
    deadlines.reckon(table)
    table.log(f"The GM edited the position ({'; '.join(changes[:20])}). {note}".strip())
    changed = {
        name: (before[name], now) for name, now in house_rules.options_in_force(table).items() if now != before[name]
    }
    for seat in table.audience:
        tell(table, seat, "edited", below=[("options_changed", {"changed": changed})], note=note)
    readers = [] if table.pace.is_story else [seat.name for seat in table.players]
    report_jobs.order(table, report_jobs.Task(readers=readers, deadline=table.game.deadline))
