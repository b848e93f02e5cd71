"""Source files, read into one SQLite file and served to the checks."""
