"""A position as a short TOML file in the players' own words. The rulebook describes the format."""
