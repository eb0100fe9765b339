"""The one table of old module and attribute names, resolved on import."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

_ADAPTERS = "released.adapters"

# An old module, and where its names are now; all under `pbem`. A string is the same module under a new name. A list
# is searched in order: "module" offers all its names, and "old=module:new" one that was renamed.
MOVED: dict[str, str | list[str]] = {
    "cli.game": ["cli.steering"],
    "commands": [],
    "commands.answer": [_ADAPTERS, "hosting.receipt_mail"],
    "commands.filing": [_ADAPTERS],
    "commands.gathering": "hosting.parsing.own_lines",
    "commands.holding": [_ADAPTERS],
    "commands.identity": [_ADAPTERS, "inbound.sent_mail", "hosting.sign_ons", "hosting.seats"],
    "commands.incoming": [_ADAPTERS, "hosting.parsing.request"],
    "commands.intake": "inbound.intake",
    "commands.judging": "hosting.parsing.classify",
    "commands.messages": "hosting.parsing.press",
    "commands.public": [_ADAPTERS, "hosting.lobby"],
    "commands.request": [_ADAPTERS],
    "commands.routing": [_ADAPTERS],
    "commands.seated": [_ADAPTERS, "inbound.handlers.settings"],
    "commands.sitting": [_ADAPTERS, "mail_commands", "inbound.parse", "inbound.seat_mail", "hosting.rate_limits"],
    "commands.storing": "inbound.storing",
    "commands.strangers": [_ADAPTERS],
    "commands.submission": [_ADAPTERS],
    "commands.syntax": "mail_commands",
    "commands.wraps": "hosting.parsing.wraps",
    "hosting.game_table": ["Table=hosting.game_table:GameTable"],
    "hosting.holds": "hosting.confirmations",
    "hosting.mailroom": "hosting.stored_mail",
    "hosting.maintenance": ["restore=hosting.backups:restore", f"overrides_stamp={_ADAPTERS}:overrides_stamp"],
    "hosting.outgoing": ["Reply=hosting.outgoing:InReplyTo"],
    "hosting.parsing.classify": ["Judge=hosting.parsing.classify:Classifier"],
    "hosting.post": "hosting.outgoing",
    "hosting.reporting": ["send_public_page=hosting.seats:send_public_page"],
    "hosting.restored": "hosting.after_restore",
    "hosting.sheets": [f"forecast={_ADAPTERS}:forecast"],
    "hosting.table": "hosting.game_table",
    "hosting.tallies": "hosting.rate_limits",
    "hosting.troubles": "hosting.alerts",
    "hosting.upkeep": "hosting.maintenance",
    "inbound.intake": [f"BATCH={_ADAPTERS}:BATCH", f"LARGEST_AHEAD={_ADAPTERS}:LARGEST_AHEAD"],
    "mail.addresses": "addresses",
    "mail.opening": [_ADAPTERS, "inbound.extract"],
    "mail.replies": ["Origin=mail.replies:Source"],
    "reports.archive": "publishing.archive",
    "reports.site": "publishing.site",
    "store.tables": ["Sheet=store.tables:FiledSheet"],
}


def _look_up(module: str, homes: list[str], name: str) -> Any:
    for home in homes if not name.startswith("_") else ():
        old, _, place = home.rpartition("=")
        path, _, new = place.partition(":")
        if old in ("", name) and hasattr(found := import_module(f"pbem.{path}"), new or name):
            return getattr(found, new or name)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        homes = MOVED[self.name.removeprefix("pbem.")]
        if isinstance(homes, str):
            sys.modules[self.name] = import_module(f"pbem.{homes}")
            return
        if self.path:
            super().exec_module(module)
        vars(module)["__getattr__"] = lambda name: _look_up(self.name, homes, name)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if not name.startswith("pbem.") or name.removeprefix("pbem.") not in MOVED:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:
            return ModuleSpec(name, _Loader(name, ""), is_package=MOVED[name.removeprefix("pbem.")] == [])
        spec.loader = _Loader(name, spec.origin)
        return spec


def install() -> None:
    sys.meta_path.insert(0, _Finder)
