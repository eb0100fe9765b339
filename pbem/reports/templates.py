"""Finding and running templates: a game's overrides, then the GM's for all games, then the built-in ones."""

import traceback
from collections.abc import Iterable, MutableMapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2.compiler import CodeGenerator
from markupsafe import Markup
from rapidfuzz.distance import OSA

from engine.events import Event
from engine.house_rules import Difference
from engine.names import either
from engine.ruleset import AnyRuleset
from pbem.errors import PbemError
from pbem.reports import markup, results
from pbem.reports.guard import Guard
from pbem.reports.html import for_html
from pbem.rulesets import load_ruleset, ruleset_names
from pbem.schedule import spell_duration, spell_roughly
from pbem.textfiles import read_text


class TemplateFault(PbemError):
    pass


def _of(events: Iterable[Event], *kinds: str) -> list[Event]:
    return [event for event in events if type(event).__name__ in kinds]


def _count_of(count: int, singular: str, plural: str = "") -> str:
    return f"{count} {singular if count == 1 else plural or singular + 's'}"


def _listed(names: Iterable[Any], word: str = "and") -> Markup:
    return Markup(either([markup.protect(name) for name in names], word))


def _in_words(difference: Difference) -> str:
    """A house rule."""

    def spelt(value: Any) -> str:
        if isinstance(value, dict):
            return ", ".join(f"{key} {spelt(inner)}".replace("_", " ") for key, inner in value.items() if inner)
        return ", ".join(map(spelt, value)) or "none" if isinstance(value, list) else str(value)

    where, standard, here = ", ".join(difference.path).replace("_", " "), difference.standard, difference.here
    if standard is None or here is None:
        return f"{where}: removed" if here is None else f"{where}: added ({spelt(here)})"
    return f"{where}: {spelt(here)} (standard: {spelt(standard)})"


_FILTERS: dict[str, Any] = {
    "of": _of,
    "kind": lambda event: type(event).__name__,
    "count_of": _count_of,
    "listed": _listed,
    "in_words": _in_words,
    "as_result": results.as_result,
    "as_markdown": results.as_markdown,
    "as_written": results.as_written,
    "duration": spell_duration,
    "roughly": spell_roughly,
    "signed": lambda number: f"{number:+}",
    "percent": lambda share: f"{share:.0%}",
}


class _Loader(jinja2.BaseLoader):
    def __init__(self, overrides: Sequence[Path], rulesets: dict[str, AnyRuleset]) -> None:
        self.overrides = overrides
        self.rulesets = rulesets

    def built_in(self, folder: str) -> jinja2.PackageLoader | None:
        if folder in ("mail", "archive", "web"):
            return jinja2.PackageLoader("templates", folder)
        ruleset = self.rulesets.get(folder) or (load_ruleset(folder) if folder in ruleset_names() else None)
        return jinja2.PackageLoader(*ruleset.templates) if ruleset else None

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str | None, Any]:
        name = template.removeprefix("builtin/")
        for root in self.overrides if name == template else ():
            if (path := root / name).is_file():
                return read_text(path), str(path), lambda: True
        folder, _, rest = name.partition("/")
        if loader := self.built_in(folder):
            return loader.get_source(environment, rest)
        raise jinja2.TemplateNotFound(template)


class _Environment(jinja2.Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Each rendering and include copies them, which is slow from the ChainMap that lets them change later."""
        return {**self.globals, **(d or {})}


class _MarkupCompiler(CodeGenerator):
    """Jinja would escape each value that `markup.protect` has made safe already, which only copies it."""

    def _output_child_pre(self, node: Any, frame: Any, finalize: Any) -> None:
        self.write(f"({finalize.src}")


class Templates:
    """Templates are read once; make a new one of these to see a change on disk."""

    def __init__(self, overrides: Sequence[Path] = (), cache: Path | None = None) -> None:
        self._loader = _Loader(overrides, {})
        self._missing: set[str] = set()
        self._markup = self._environment(cache, "markup", finalize=markup.protect)
        self._markup.code_generator_class = _MarkupCompiler
        self._html = self._environment(cache, "html")

    def _environment(self, cache: Path | None, kind: str, finalize: Any = None) -> jinja2.Environment:
        environment = _Environment(
            loader=self._loader,
            autoescape=True,
            finalize=finalize,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            undefined=jinja2.StrictUndefined,
            extensions=["jinja2.ext.loopcontrols", "jinja2.ext.do"],
            bytecode_cache=_Bytecode(str(cache), f"{kind}-%s") if cache else None,
        )
        environment.filters.update(_FILTERS)
        environment.globals["web"] = False  # for a ruleset's templates: whether they are read on a page
        return environment

    def _template(self, name: str) -> jinja2.Template:
        return (self._html if name.endswith(".html.j2") else self._markup).get_template(name)

    def render(self, name: str, /, **names: Any) -> Markup:
        try:
            return Markup(self._template(name).render(names))
        except PbemError:
            raise
        except Exception as error:
            raise _fault(name, error) from error

    def macro(self, file: str, name: str, names: dict[str, Any], facts: dict[str, Any]) -> Markup:
        """One macro of a file that sees `names`. An override need only hold the macros that it changes."""
        try:
            macro = getattr(self._template(file).make_module(names), name, None)
            macro = macro or getattr(self._template(f"builtin/{file}").make_module(names), name)
            return Markup(macro(**facts))
        except Exception as error:
            raise _fault(file, error) from error

    def part(self, ruleset: AnyRuleset, name: str, /, **names: Any) -> Markup:
        """One of a ruleset's own templates, or nothing if it has none of that name."""
        name = f"{ruleset.name}/{name}"
        self._loader.rulesets[ruleset.name] = ruleset
        if name in self._missing:
            return Markup()
        queries = ruleset.queries.reference if ruleset.queries else []
        try:
            return self.render(name, tables=ruleset.tables, forms=ruleset.grammar.reference, queries=queries, **names)
        except TemplateFault as fault:
            cause = fault.__cause__
            if not isinstance(cause, jinja2.TemplateNotFound) or cause.name != name.partition("/")[2]:
                raise
            self._missing.add(name)
            return Markup()

    def body(
        self, blocks: list[markup.Block], guard: Guard | None, picture: str | None = None, is_part: bool = False
    ) -> Markup:
        shown = [for_html(block, guard) for block in blocks]
        return self.render("mail/blocks.html.j2", blocks=shown, picture=picture, is_part=is_part)

    def preload(self, *names: str) -> None:
        for name in names:
            with suppress(jinja2.TemplateError, PbemError):  # reported when it is used
                self._template(name)

    def check_overrides(self) -> None:
        """Raises for an override that does not compile, or that stands in a folder which is never read."""
        for root in self._loader.overrides:
            for path in sorted(root.rglob("*.j2")):
                name = path.relative_to(root).as_posix()
                if name.startswith("games/"):
                    continue
                if not self._loader.built_in(name.partition("/")[0]):
                    raise TemplateFault(f"{path} is never used; put it in mail/, archive/ or a ruleset's folder.")
                self._check_name(path, name)
                try:
                    self._template(name)
                except jinja2.TemplateError as error:
                    raise _fault(name, error) from error

    def _check_name(self, path: Path, name: str) -> None:
        folder, _, file = name.partition("/")
        loader = self._loader.built_in(folder)
        known = loader.list_templates() if loader else []
        near = [] if file in known else [other for other in known if OSA.distance(file, other) <= 2]
        if near:
            raise TemplateFault(f"{path} is never used; did you mean {near[0]}?")
        if file in ("report.j2", "receipt.j2") and not read_text(path).strip():
            raise TemplateFault(f"{path} is empty, so its mail would be too; fill it in, or remove it.")


@cache
def built_in_templates(bytecode: Path | None = None) -> Templates:
    return Templates(cache=bytecode)


class _Bytecode(jinja2.FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        try:
            super().dump_bytecode(bucket)
        except OSError:
            return  # a full disk costs only speed here


def _fault(name: str, error: Exception) -> TemplateFault:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".j2")]
    where = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else name
    cause = f"there is no template {error.name}" if isinstance(error, jinja2.TemplateNotFound) else str(error)
    cause = cause.partition("\n")[0].rstrip(".")
    return TemplateFault(f"The template {where} is broken: {cause}. Mend it, or remove it if it is an override.")
