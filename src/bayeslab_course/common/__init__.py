"""What every part uses: errors, files, and terminal output."""
