"""Emporex, by Warpspawn Games, after a play-by-email edition. docs/rules/emporex.md is its rulebook."""

from games.emporex.ruleset import Emporex

RULESET = Emporex()
