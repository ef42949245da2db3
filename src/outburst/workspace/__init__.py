"""What a mine keeps, in one SQLite file: its book, layouts, models and saved assessments."""
