"""The int8 T5 on ONNX Runtime: its vocabulary, its search, and the questions that it answers."""
