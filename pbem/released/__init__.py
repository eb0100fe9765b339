"""Keeps programs that were written against an earlier release working. Nothing else in pbem uses it."""
