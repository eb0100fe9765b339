"""The likeliest orders for a line that was not filed. A guess may be wrong, because it is only ever offered.

spotting (what it names) -> mood (what is meant) -> drafts (each form, scored) -> position (what is possible) -> guesser
"""
