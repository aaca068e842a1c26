"""Runs a student's answer, compares what it returns, and says what went wrong."""
