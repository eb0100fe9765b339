"""A Fading Suns role-playing table by mail. docs/rules/fading-suns.md is its rulebook."""

from games.fading_suns.ruleset import FadingSuns

RULESET = FadingSuns()
