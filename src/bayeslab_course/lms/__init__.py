"""From a learning management system's downloads to the course, and back. See docs/lms.md."""
