"""Where tables live: a SQLite file, or a schema in PostgreSQL."""
