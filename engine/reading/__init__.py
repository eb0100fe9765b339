"""Orders as people write them. A line is rewritten into canonical orders only if every word of it is accounted for.

tokens -> reader (clauses) -> fitting (parts in any order) -> settling (what the position implies) -> the strict grammar
"""
