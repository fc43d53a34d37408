"""Running a Hugging Face chat model in this process."""
