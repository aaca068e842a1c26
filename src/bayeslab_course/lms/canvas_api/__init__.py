"""Canvas with no zips: its REST API."""
