"""The judge's weights: its own House's, and a rival's. tools/fit/emperor_wars.py writes them."""

WEIGHTS = {
    "base": (0.07, 0.0),
    "nobles": (0.79, 0.99),
    "fleets": (0.84, 0.57),
    "income": (1.9, 1.65),
    "money": (0.09, 0.14),
    "war techs": (0.39, 0.29),
    "scepters": (0.33, 0.08),
    "late scepters": (0.36, 0.53),
    "Eye": (0.01, 0.03),
    "Fleet": (0.35, 0.24),
    "Regent": (0.04, 0.05),
    "votes near victory": (0.13, 0.14),
    "may rise": (-0.03, -0.07),
    "nobles to rise with": (1.32, 1.22),
    "attacks to fear": (-0.84, -0.86),
    "rogue": (5.01, 4.97),
    "rogue's nobles": (1.55, 1.7),
    "rogue's fleets": (-0.03, -0.27),
    "turns to hold": (-1.58, -1.67),
    "attacks to come": (-1.49, -1.45),
}
