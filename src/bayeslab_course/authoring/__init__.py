"""Releases lessons, and proves that their tests judge answers rightly and leak nothing."""
