"""Running a model: the embedded one, a local language model, or a server."""
