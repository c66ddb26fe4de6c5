"""Checking an array's wiring and geometry against its recordings. It needs no model."""
