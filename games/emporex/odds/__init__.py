"""The chances of a battle between two sides, reckoned rather than rolled."""

from games.emporex.odds.reckoning import chances

__all__ = ["chances"]
