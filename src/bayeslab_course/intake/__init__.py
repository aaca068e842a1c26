"""Reads a submission, matches its cells to the lesson, and rebuilds it."""
