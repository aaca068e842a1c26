"""A self-learner's work/ folder, start page and JupyterLab."""
