"""The marking page: on this computer, or as one file for each marker."""
