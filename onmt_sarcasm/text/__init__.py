"""Words and sentences, with no users' files."""
