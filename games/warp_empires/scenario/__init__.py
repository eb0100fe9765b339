"""A position as a short file in the players' own words: its format, printing one, and laying one over a state."""
