"""The JSON Schema of a ruleset's own part of a report."""

from collections.abc import Iterator
from typing import Any

import msgspec

from engine.events import Event
from engine.playtest import Playtest
from engine.ruleset import AnyRuleset
from engine.truces import TruceNews


def _descendants(kind: type[Event]) -> Iterator[type[Event]]:
    for child in kind.__subclasses__():
        yield child
        yield from _descendants(child)


def report_schema(ruleset: AnyRuleset) -> dict[str, Any]:
    """Its events are those declared in the package that holds its view."""
    view = type(Playtest(ruleset).view(None))
    package = view.__module__.rpartition(".")[0] or view.__module__
    events = [kind for kind in dict.fromkeys(_descendants(Event)) if f"{kind.__module__}.".startswith(f"{package}.")]
    events += [TruceNews] * bool(ruleset.diplomacy)
    (of_view, *of_events), definitions = msgspec.json.schema_components([view, *events])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"The view and events in a report of {ruleset.title}",
        "type": "object",
        "properties": {"view": of_view, "events": {"type": "array", "items": {"anyOf": of_events or [{}]}}},
        "$defs": definitions,
    }
