"""Fresh, confined IPython kernels. Nothing here imports nbgrader or reads the course."""
