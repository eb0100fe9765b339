"""Reading, checking and filing a sheet, and its receipt."""
