"""Everything that is kept in SQL: the index, which can be made again, and the records, which can't."""
