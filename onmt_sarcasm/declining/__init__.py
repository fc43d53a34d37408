"""What no system should mock: grave subjects, and text in other languages."""
