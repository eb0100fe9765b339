"""The types of a ruleset's own part of a report: as JSON Schema, and for reading stored events again."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import msgspec

from engine.events import Event
from engine.playtest import Playtest
from engine.results import Told
from engine.ruleset import AnyRuleset
from engine.truces import TruceNews


def _descendants(kind: type[Event]) -> Iterator[type[Event]]:
    for child in kind.__subclasses__():
        yield child
        yield from _descendants(child)


@cache
def _event_kinds(module: str) -> dict[str, type[Event]]:
    """A ruleset's events are those declared in the package that holds its view's module."""
    package = module.rpartition(".")[0] or module
    return {kind.__name__: kind for kind in _descendants(Event) if f"{kind.__module__}.".startswith(f"{package}.")}


def typed_events(view: Any, stored: Iterable[dict[str, Any]]) -> list[Event] | None:
    """None if the ruleset no longer has such events."""
    kinds = {kind.__name__: kind for kind in (Told, TruceNews)} | _event_kinds(view.__module__)
    try:
        return [msgspec.convert(event, kinds[event["event"]], str_keys=True) for event in stored]
    except (KeyError, TypeError, msgspec.ValidationError):
        return None


def report_schema(ruleset: AnyRuleset) -> dict[str, Any]:
    view = type(Playtest(ruleset).view(None))
    events = [*_event_kinds(view.__module__).values(), *[TruceNews] * bool(ruleset.diplomacy)]
    (of_view, *of_events), definitions = msgspec.json.schema_components([view, *events])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"The view and events in a report of {ruleset.title}",
        "type": "object",
        "properties": {"view": of_view, "events": {"type": "array", "items": {"anyOf": of_events or [{}]}}},
        "$defs": definitions,
    }
