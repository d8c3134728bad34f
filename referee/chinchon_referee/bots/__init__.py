"""Naming, building, confining and timing bot programs. Knows no rules."""
