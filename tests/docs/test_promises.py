"""What the user docs show keeps working: their Python names, and the ruleset that each release's guide built."""

import pkgutil
import re
import runpy
from pathlib import Path

import pytest

from engine.playtest import Playtest
from engine.ruleset import Ruleset
from pbem.reports.preview import preview
from tests.docs.test_guides import DOCS

USER_DOCS = "\n".join(page.read_text() for page in DOCS.glob("*.md") if page.name != "architecture.md")


def test_every_python_name_in_the_docs_is_there():
    names = set(re.findall(r"`((?:engine|pbem\.reports)\.[\w.]+)`", USER_DOCS))
    assert len(names) > 10
    assert all(map(pkgutil.resolve_name, names))


def test_every_hook_in_the_guide_is_the_rulesets():
    contract = (DOCS / "rulesets.md").read_text().partition("## The contract")[2].partition("## Orders")[0]
    hooks = {hook for row in re.findall(r"(?m)^\| (`.+?) \|", contract) for hook in re.findall(r"`(\w+)", row)}
    assert len(hooks) > 30
    assert [hook for hook in hooks if not hasattr(Ruleset, hook)] == []


@pytest.mark.parametrize("guide", sorted(Path(__file__).with_name("released").iterdir()), ids=lambda path: path.stem)
def test_the_ruleset_of_an_earlier_guide_still_plays_and_reports(guide, tmp_path, monkeypatch):
    """The files are that guide's code blocks, and are never written again."""
    package = guide.stem.replace("-", "_").replace(".", "_")
    for name, text in re.findall(r"(?m)^```\w+ tug/(.+)\n((?:.*\n)*?)```", guide.read_text()):
        (tmp_path / package / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / package / name).write_text(text.replace('"tug"', f'"{package}"'))
    monkeypatch.syspath_prepend(tmp_path)
    game = Playtest(runpy.run_path(tmp_path / package / "__init__.py")["RULESET"])
    game.play({"Red": "PULL 4"})
    assert "You have 6 strength left." in preview(game, "Red").text
