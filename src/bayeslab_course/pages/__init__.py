"""Format 1 configs name this package."""
