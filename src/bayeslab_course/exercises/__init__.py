"""Reads the exercises' definitions in a lesson, and computes what students are given of them."""
