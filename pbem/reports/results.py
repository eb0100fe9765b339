"""Text that is not ours, shown in its own form: a result in Markdown or in fixed width, and orders as written."""

import re
from collections.abc import Iterable
from html import escape
from typing import Literal
from urllib.parse import quote, unquote

import msgspec
from markupsafe import Markup
from msgspec import Struct

from engine.results import File, Text

_OUR_MARKER = re.compile(r"(?<=\S=\S\s)pbem:")
_PRE = '<pre style="font:13px/1.35 Menlo,Consolas,monospace;white-space:pre-wrap;margin:8px 0">{}</pre>'
_ALIGNED = re.compile(r'(<t[dh]) style="text-align:(\w+)"')
_STYLED = re.compile(r'(<(?:img|pre)\b[^<>]*?) style="[^"]*"')


class Embedded(Struct):
    form: Literal["markdown", "fixed"]
    text: str
    files: tuple[File, ...] = ()


def picture_id(file: File) -> str:
    """Its Content-ID in a mail. A page puts the file's address in its place."""
    return f"{file.digest[:32]}@pbem"


def barred(text: str) -> str:
    """Each line behind a bar, so that none is a command if a mail app hands it back unmarked."""
    return "\n".join(f"| {line}".rstrip() for line in _OUR_MARKER.sub("pbem ", text).split("\n"))


def _block(embedded: Embedded) -> Markup:
    return Markup(f"\n@embed {quote(msgspec.json.encode(embedded), safe='')}\n\n")


def as_result(text: Text) -> Markup:
    return _block(Embedded("fixed" if text.fixed else "markdown", _OUR_MARKER.sub("pbem ", text.text), text.files))


def as_markdown(text: str) -> Markup:
    return as_result(Text(text))


def as_written(text: str) -> Markup:
    return _block(Embedded("fixed", barred(text)))


def _read(line: str) -> Embedded:
    return msgspec.json.decode(unquote(line), type=Embedded)


def embedded_text(line: str) -> list[str]:
    found = _read(line)
    attached = ["", f"Attached: {', '.join(file.name for file in found.files)}"] if found.files else []
    return [*found.text.strip("\n").split("\n"), *attached]


def _named(file: File) -> str:
    return f'<span data-file="{file.digest[:32]}">{escape(file.name)}</span>'


def embedded_html(line: str) -> Markup:
    from pbem.reports.markdown import to_html  # slow to import, and few games need it

    found = _read(line)
    sources = {file.name: f"cid:{picture_id(file)}" for file in found.files if file.picture}
    html = to_html(found.text, sources) if found.form == "markdown" else _PRE.format(escape(found.text.strip("\n")))
    for name, source in sources.items():
        if f'src="{source}"' not in html:
            html += f'<p><img src="{source}" alt="{escape(name)}" style="max-width:100%"></p>'
    if others := [_named(file) for file in found.files if not file.picture]:
        html += f'<p class="files">Files: {", ".join(others)}</p>'
    return Markup(f'<div class="result">{html}</div>')


def served_name(file: File) -> str:
    """No web server takes it for a page or a program, whatever its own name is."""
    return f"file-{file.digest[:32]}.{file.name.rpartition('.')[2].lower() if file.picture else 'bin'}"


def for_a_page(html: str, files: Iterable[File], folder: str = "") -> Markup:
    """HTML with results in it, whose files are at `folder` and their `served_name`. A page may have no inline style."""
    html = _STYLED.sub(r"\1", _ALIGNED.sub(r'\1 align="\2"', str(html)))
    for file in files:
        address, name = escape(folder + served_name(file)), escape(file.name)
        html = html.replace(f'src="cid:{picture_id(file)}"', f'src="{address}"')
        html = html.replace(_named(file), f'<a href="{address}" download="{name}">{name}</a>')
    return Markup(html)
