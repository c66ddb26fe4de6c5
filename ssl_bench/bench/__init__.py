"""Running a table, and reporting it."""
