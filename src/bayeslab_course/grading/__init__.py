"""From a submitted file to marks: read, rebuild, run, record."""
