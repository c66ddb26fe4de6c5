"""`ssl-bench benchmark`: our speed beside that of each installed peer."""
