"""A game's record, and its replay. docs/dice.md gives the format, and what a replay proves."""

import gzip
import hmac
import json
import zlib
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from engine.dice import Dice, commitment
from engine.lines import stored_lines
from engine.results import File, Result
from engine.ruleset import AnyRuleset, GameOver, Origin, Sheet
from pbem.errors import PbemError, describe
from pbem.rulesets import load_ruleset
from pbem.textfiles import decode

FORMAT = "pbem-record"
VERSION = 1
SEAL_LENGTH = 16


class Written(Struct, omit_defaults=True):
    seat: str
    origin: Origin
    orders: list[str]
    files: list[File] = []


class RecordedStep(Struct):
    kind: Literal["setup", "turn", "join", "leave", "edit", "rollback", "end"]
    turn: int
    at: str
    rules_version: int
    state_version: int
    given: dict[str, Any]
    events: Any
    state: Any
    digest: str


class Record(Struct, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    game: str
    ruleset: str
    seed_hash: str
    seed: str | None
    seed_typed: bool
    winners: list[str] | None
    steps: list[RecordedStep]


class Verdict(Struct):
    ok: bool
    game: str
    seed_hash: str
    turns_replayed: int = 0  # those that were rolled back too
    first_difference: int | None = None
    cause: str = ""
    other_rules: list[int] = []  # turns that ran under another version of the rules, and were taken as recorded
    results_given: list[int] = []  # turns whose result came from the GM or a program, and was taken as given
    interventions: list[str] = []
    seals: list[tuple[int, str]] = []


def _canonical(value: Any) -> bytes:
    return msgspec.json.encode(value, order="sorted")


def seal(
    seed: bytes, previous: str, kind: str, turn: int, rules_version: int, given: Any, events: Any, state: Any
) -> str:
    """Each step's digest covers all before it. It is keyed by the seed, so it gives nothing away during the game."""
    return hmac.digest(seed, _canonical([previous, kind, turn, rules_version, given, events, state]), "sha256").hex()


def read_record(path: Path) -> Record:
    try:
        data = path.read_bytes()
        head = json.loads(decode(gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data))
        if not isinstance(head, dict) or head.get("format") != FORMAT:
            raise ValueError("it is some other JSON")
        if head.get("version") != VERSION:
            raise PbemError(f"{path} is a record of version {head.get('version')}; upgrade pbem to read it.")
        return msgspec.convert(head, Record)
    except (OSError, ValueError, EOFError, zlib.error, RecursionError, msgspec.ValidationError) as error:
        raise PbemError(
            f"{path} cannot be read as a game's record ({error}); use the file attached to the last report."
        ) from None


def _as_played(ruleset: AnyRuleset, state: Any, sheet: Written) -> Sheet[Any]:
    """Events quote their orders, so each keeps the spelling that it had then."""
    orders = ruleset.parse(ruleset.view(state, sheet.seat), stored_lines(sheet.orders)).orders
    if len(orders) == len(sheet.orders):
        orders = [msgspec.structs.replace(order, text=text) for order, text in zip(orders, sheet.orders, strict=True)]
    return Sheet(sheet.seat, orders, sheet.origin)


def replay(ruleset: AnyRuleset, seed: bytes, step: RecordedStep, before: RecordedStep | None) -> tuple[Any, Any]:
    """The state and events that a setup, turn, join or leave gives."""
    if before is None:
        return ruleset.setup(step.given["seats"], ruleset.options(step.given["options"]), Dice(seed, 0))
    state = ruleset.load(msgspec.json.encode(before.state), before.state_version)
    if "result" in step.given:
        return ruleset.settle(state, msgspec.convert(step.given["result"], Result), Dice(seed, step.turn))
    if step.kind == "turn":
        sheets = [_as_played(ruleset, state, sheet) for sheet in msgspec.convert(step.given["sheets"], list[Written])]
        return ruleset.resolve(state, sheets, Dice(seed, step.turn))
    return (ruleset.join if step.kind == "join" else ruleset.leave)(state, step.given["seat"])


def _difference(ruleset: AnyRuleset, seed: bytes, step: RecordedStep, before: RecordedStep | None) -> str | None:
    try:
        state, events = replay(ruleset, seed, step, before)
    except Exception as error:
        return f"it cannot be played as recorded ({describe(error)})"
    if _canonical(msgspec.json.decode(msgspec.json.encode(events))) != _canonical(step.events):
        return "these orders and dice give other events than the recorded ones"
    if _canonical(msgspec.json.decode(ruleset.dump(state))) != _canonical(step.state):
        return "these orders and dice give another position than the recorded one"
    return None


def _winners(ruleset: AnyRuleset, last: RecordedStep) -> list[str] | None:
    if last.kind == "end":
        return last.given.get("winners")
    status = ruleset.waiting(ruleset.load(msgspec.json.encode(last.state), last.state_version))
    return list(status.winners) if isinstance(status, GameOver) else None


def verify(record: Record) -> Verdict:
    if record.seed is None:
        raise PbemError(f"This record has no seed, because {record.game} was still running; export it after the end.")
    ruleset = load_ruleset(record.ruleset)
    verdict = Verdict(True, record.game, record.seed_hash)

    def differs(turn: int, cause: str) -> Verdict:
        return msgspec.structs.replace(verdict, ok=False, first_difference=turn, cause=cause)

    try:
        seed = bytes.fromhex(record.seed)
    except ValueError:
        seed = b""
    if commitment(seed) != record.seed_hash:
        return differs(0, "the seed is not the one whose hash was announced")
    before: RecordedStep | None = None
    opened: list[RecordedStep] = []  # the step on which each standing turn was played
    first = record.steps[0].turn + 1 if record.steps else 1  # a scenario may start at any turn
    for step in record.steps:
        cause = None
        if (before is None) != (step.kind == "setup") or (step.kind == "turn" and step.turn != first + len(opened)):
            cause = "a step is missing or out of place"
        elif step.kind in ("edit", "rollback", "end"):
            verdict.interventions.append(f"{step.kind} at turn {step.turn}: {step.given.get('note', '')}".rstrip(": "))
            kept = opened.pop() if step.kind == "rollback" and opened else before
            del verdict.seals[len(opened) :]
            if step.kind != "edit" and kept and kept.state != step.state:
                cause = f"the {step.kind} changed the position"
        elif step.rules_version != ruleset.rules_version:
            verdict.other_rules.append(step.turn)
        else:
            cause = _difference(ruleset, seed, step, before)
            verdict.results_given += [step.turn] * ("result" in step.given)
            verdict.turns_replayed += step.kind == "turn" and not cause
        previous = before.digest if before else ""
        sealed = seal(seed, previous, step.kind, step.turn, step.rules_version, step.given, step.events, step.state)
        if cause or sealed != step.digest:
            return differs(step.turn, cause or "its orders or results were changed after it was sealed")
        if step.kind == "turn" and before:
            opened.append(before)
            verdict.seals.append((step.turn, step.digest[:SEAL_LENGTH]))
        before = step
    if before is None:
        return differs(0, "the record has no steps")
    if before.rules_version == ruleset.rules_version and _winners(ruleset, before) != record.winners:
        return differs(before.turn, "the record does not end with the winners that it names")
    return verdict
