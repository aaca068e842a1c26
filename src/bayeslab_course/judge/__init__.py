"""Puts a lesson's tests to a submission, compares, and diagnoses."""
