"""Warp Empires, a system for games of conquest, and Dark Sun Empires, its first module."""

from games.warp_empires.modulefile import bundled
from games.warp_empires.ruleset import WarpEmpires

DARK_SUN = WarpEmpires(
    "dark-sun",
    "Sorcerer Kings raise hidden armies and hunt each other across a dying world, by the luck of the cards.",
    bundled("dark_sun"),
)
