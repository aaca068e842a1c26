"""What is handed to students."""
