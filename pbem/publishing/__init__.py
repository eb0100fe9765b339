"""The archive's files and the public site, from stored rows."""
