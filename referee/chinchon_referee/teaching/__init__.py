"""Scripted matches, exercises, and the grading of a class."""
