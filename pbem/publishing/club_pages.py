"""The public pages that are of no one game: the front page, the lists, the standings and the rulebooks."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from engine.ruleset import AnyRuleset
from pbem.hosting.club import directory, standings
from pbem.hosting.service import Work
from pbem.publishing import rulebooks
from pbem.publishing.frame import Viewer, frame_names, own_file, rulesets
from pbem.publishing.game_pages import closing_note, ending_of, rulebook_of
from pbem.reports import markdown
from pbem.reports.results import for_a_page

ON_THE_FRONT = {"forming": 8, "running": 6, "ended": 4}
GAMES_ON_A_PAGE = 20
PLAYERS_ON_A_PAGE = 50
_PAGED = re.compile(r"(games|standings)(?:-([1-9]\d{0,5}))?\.html")

Ranking = dict[str | None, list[tuple[int, dict[str, Any]]]]


@dataclass
class Rankings:
    """The standings by league. They are worked out from every result, so they are kept until one changes."""

    kept: tuple[object, Ranking] = field(default=(None, {}))

    def current(self, work: Work) -> Ranking:
        stamp, kept = standings.stamp(work), self.kept
        if kept[0] != stamp:
            leagues = (None, *standings.leagues(work))
            kept = self.kept = stamp, {league: standings.ranked(work, league) for league in leagues}
        return kept[1]


def page_name(stem: str, number: int) -> str:
    return f"{stem}.html" if number == 1 else f"{stem}-{number}.html"


@dataclass
class ClubPages:
    work: Work
    viewer: Viewer | None = None
    rankings: Rankings = field(default_factory=Rankings)

    def _render(self, template: str, /, **names: Any) -> str:
        config = self.work.config
        names |= {"address": config.service.address, "is_open": config.club.open, "practice": config.service.practice}
        return self.work.templates().render(f"archive/{template}.html.j2", **frame_names(config, self.viewer) | names)

    def _with_games(self, template: str, rows: list[directory.Listed], /, **names: Any) -> str:
        ties = directory.ties(self.work, self.viewer.address if self.viewer else "", rows)
        endings = {row.hosted.game.name: (ending_of(row.hosted), closing_note(row.hosted)) for row in rows}
        return self._render(template, rows=rows, ties=ties, endings=endings, **names)

    def _front(self) -> str:
        about, rows = (
            for_a_page(markdown.to_html(self.work.config.club.about), ()),
            directory.newest(self.work, ON_THE_FRONT),
        )
        counts, first_pages, before = directory.counts(self.work), {}, 0
        for stage, count in counts.items():
            first_pages[stage], before = page_name("games", before // GAMES_ON_A_PAGE + 1), before + count
        return self._with_games("index", rows, about=about, counts=counts, first_pages=first_pages)

    def _games(self, number: int) -> str:
        rows = directory.page(self.work, (number - 1) * GAMES_ON_A_PAGE, GAMES_ON_A_PAGE + 1)
        pages = _neighbours("games", number, has_more=len(rows) > GAMES_ON_A_PAGE)
        return self._with_games("games", rows[:GAMES_ON_A_PAGE], **pages) if rows or number == 1 else ""

    def _standings(self, number: int) -> str:
        start, end, ranked = (
            (number - 1) * PLAYERS_ON_A_PAGE,
            number * PLAYERS_ON_A_PAGE,
            self.rankings.current(self.work),
        )
        if number > 1 and not ranked[None][start:]:
            return ""
        leagues = {league: standings.named(self.work, rows[start:end]) for league, rows in ranked.items()}
        pages = _neighbours("standings", number, has_more=len(ranked[None]) > end)
        return self._render("standings", leagues=leagues, start=start, **pages)

    def _rules(self, ruleset: AnyRuleset) -> str:
        return self._render("rules", ruleset=ruleset, book=rulebooks.rulebook(self.work.templates(), ruleset))

    def lobby(self, row: directory.Listed) -> str:
        """The first page of a game that has not started."""
        return self._with_games("lobby", [row], rulebook=rulebook_of(row.hosted, "/"))

    def _fixed(self) -> dict[str, Callable[[], str | bytes]]:
        files: dict[str, Callable[[], str | bytes]] = {"index.html": self._front}
        files["rules.html"] = partial(self._render, "rulebooks")
        files |= {name: partial(own_file, name) for name in ("site.css", "club.css", "site.js", "icon.svg")}
        for ruleset in rulesets():
            files[f"rules-{ruleset.name}.html"] = partial(self._rules, ruleset)
            files[f"picture-{ruleset.name}.svg"] = partial(rulebooks.picture, ruleset)
        return files

    def file(self, name: str) -> str | bytes:
        """Nothing, if there is no such file."""
        if paged := _PAGED.fullmatch(name):
            return {"games": self._games, "standings": self._standings}[paged[1]](int(paged[2] or 1))
        return self._fixed().get(name, str)()

    def files(self) -> Iterator[tuple[str, str | bytes]]:
        yield from ((name, make()) for name, make in self._fixed().items())
        for stem in ("games", "standings"):
            number = 1
            while page := self.file(name := page_name(stem, number)):
                yield name, page
                number += 1


def _neighbours(stem: str, number: int, has_more: bool) -> dict[str, str]:
    return {"earlier": page_name(stem, number - 1) * (number > 1), "later": page_name(stem, number + 1) * has_more}
