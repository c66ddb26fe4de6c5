"""Recorded material and its labels."""
