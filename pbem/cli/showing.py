"""A game at a glance, for the terminal."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from typer import Context

from pbem.cli import shell

if TYPE_CHECKING:
    from pbem.hosting.hosted_game import HostedGame


def where_it_stands(hosted: "HostedGame") -> str:
    from pbem.hosting.club import games, seats
    from pbem.hosting.statuses import Status
    from pbem.schedule import spell_moment

    game = hosted.game
    match game.status:
        case Status.FORMING:
            joining = (
                f"Players join by mailing JOIN {game.name} to {hosted.work.config.service.address}. "
                * seats.has_room(hosted)
            )
            return f"{game.name} is forming. {joining}" + (
                "" if games.lacking(hosted) else f"`pbem game start {game.name}` starts it now."
            )
        case Status.PAUSED if game.resume_at:
            return (
                f"{game.name} is paused at {game.label}, and goes on by itself on {hosted.spell(game.resume_at, None)}."
            )
        case Status.PAUSED:
            return (
                f"{game.name} is paused at {game.label} ({game.pause_reason}); `pbem game resume {game.name}` goes on."
            )
        case Status.CLOSED if game.program or game.released:
            return f"{game.name} has closed {game.label}; its result is on its way."
        case Status.CLOSED:
            return f"{game.name} has closed {game.label}, and waits for your result; see `pbem turn export --help`."
        case Status.HELD:
            return f"{game.name}'s reports are held; `pbem turn release {game.name}` sends them."
        case Status.ENDED:
            return f"{game.name} has ended ({game.ending}). Winners: {', '.join(game.winners or ()) or 'none'}."
    if not hosted.pace.has_deadlines:
        return f"{game.name} is running, and acts on each mail as it comes."
    when = f"the deadline is {hosted.deadline_for(None)}" if game.deadline else f"`pbem turn run {game.name}` runs it"
    if game.due_at and game.due_at <= hosted.work.now:
        when += ". It is due, and runs once the daemon has read the mailbox"
    elif game.due_at and game.due_at != game.closes_at:
        when += f". Everyone is in, so it runs at {spell_moment(game.due_at.replace(microsecond=0), game.timezone)}"
    return f"{game.name} is at {game.label}; {when}."


def _state_of(seat: dict[str, Any], timed: bool) -> list[str]:
    waited_for = timed and seat["awaited"] and seat["address"]
    notes = {
        f"MAIL BOUNCES: {seat['bounce']}": seat["bounce"],
        f"{seat['held']} order(s) held for a CONFIRM": seat["held"],
        f"{seat['guesses']} guess(es) unanswered": seat["guesses"],
        "in grace": seat["in_grace"],
        f"missed {seat['missed']}": seat["missed"],
        "the bot is caretaker": seat["caretaker"],
        "asked to wait": seat["wait"],
        "open for takeover": seat["open_for_takeover"],
    }
    orders = "out" if seat["out"] else "in" if seat["orders_in"] else "NOT IN" if waited_for else "-"
    return [orders, "; ".join(note for note, applies in notes.items() if applies)]


def _settings(data: dict[str, Any]) -> list[str]:
    """Those that are on."""
    from pbem.schedule import spell_duration

    times = {name: data[f"{name}_seconds"] for name in ("early", "grace")}
    flags = [f"{name} {spell_duration(time)}" for name, time in times.items() if time is not None]
    flags += [f"league {data['league']}"] * bool(data["league"]) + ["no press"] * (not data["press"])
    flags += ["no advice"] * (not data["advice"])
    switches = ("private", "anonymous", "passwords_only", "hold_reports", "needs_record", "repeat")
    flags += [f"reliability of {data['min_reliability']}%"] * bool(data["min_reliability"])
    return flags + [name.replace("_", " ") for name in switches if data[name]]


def print_game(hosted: "HostedGame", as_json: bool) -> None:
    from pbem.hosting.club.overview import overview

    data = overview(hosted)
    if as_json:
        shell.print_json(data)
        return
    print(f"{where_it_stands(hosted).strip()}\n{hosted.ruleset.title}, {data['schedule']} ({data['timezone']})\n")
    rows = [
        [
            seat["name"],
            seat["address"] or (f"{seat['bot_level']} bot".removeprefix("steady ") if seat["bot"] else "no one"),
            *_state_of(seat, hosted.pace.has_sheets),
        ]
        for seat in data["seats"]
    ]
    shell.print_table(
        ["Seat", "Player", "Orders", "Notes"], rows + [[name, "open", "", ""] for name in data["open_seats"]]
    )
    if data["players_wanted"]:
        print(f"It has room for {data['players_wanted']} more.")
    options = {
        key: "from a file" if key in hosted.ruleset.file_options and value else value
        for key, value in data["options"].items()
    }
    data["options"] = [
        f"{key}={str(value).lower() if isinstance(value, bool) else value}"
        for key, value in options.items()
        if value not in ("", None)
    ]
    data["settings"] = _settings(data)
    for heading in ("settings", "options", "observers", "invited", "troubles"):
        if data[heading]:
            print(shell.printable(f"{heading.title()}: {', '.join(data[heading])}"))


def asking_if_earlier(context: Context, name: str, yes: bool, change: "Callable[[HostedGame, bool], None]") -> None:
    """Makes the change, which is told whether the GM is sure. One that brings the deadline forward is asked about."""
    from pbem.hosting.turns import deadlines

    try:
        with shell.changing(context, name) as hosted:
            was = hosted.game.closes_at
            change(hosted, yes)
            if was and hosted.game.closes_at and hosted.game.closes_at < was:
                undo = f"pbem game deadline {hosted.game.name} {deadlines.as_typed(hosted, was)}"
                shell.warn(f"The deadline moved EARLIER; it was {hosted.spell(was, None)}. To undo that: {undo}")
    except deadlines.Earlier as earlier:
        shell.confirm(f"{earlier} Go on?", False)
        asking_if_earlier(context, name, True, change)
