"""Users' files in and out, and the stored formats."""
