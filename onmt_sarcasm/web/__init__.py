"""The page and the HTTP API, which need the `web` extra."""
