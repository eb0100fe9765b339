"""The database, which is the only truth: tables, transactions, migrations and backups."""
