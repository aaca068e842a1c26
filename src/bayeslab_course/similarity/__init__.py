"""Finds work that is more alike than chance explains. It reads submissions, and changes no mark."""
