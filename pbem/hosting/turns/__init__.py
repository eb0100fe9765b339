"""Deadlines, running a turn, bots, reports and rollback."""
