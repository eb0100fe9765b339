"""The rulesets, one folder each."""
