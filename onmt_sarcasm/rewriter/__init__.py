"""The default system: a small T5 that finds a message's complaint and mocks it, or says what sarcasm means."""
