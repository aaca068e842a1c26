"""Every query of nbgrader's gradebook."""
