"""The files that a monitoring system writes to a folder for the regulator, one for each moment."""
