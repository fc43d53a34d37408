"""Training the large rewriter's writer and critic."""
