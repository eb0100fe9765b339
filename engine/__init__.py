"""What every game shares. Pure: no clock, file, network or global random state."""
