"""Fading Suns: Emperor Wars, a card game for five Houses. docs/rules/emperor-wars.md is its rulebook."""

from games.emperor_wars.ruleset import EmperorWars

RULESET = EmperorWars()
