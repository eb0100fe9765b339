"""The table on the web: routes and pages. What they do is decided in `hosting`."""
