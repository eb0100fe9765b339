"""The seven phases of a turn, a file to each."""
