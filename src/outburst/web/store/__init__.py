"""What the web app keeps: models and saved assessments, in one SQLite file."""
