"""Training the second judges: their examples, the adapter, and its calibration."""
