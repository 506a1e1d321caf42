"""Policies that run outside the compiled kernel: ONNX graphs, and other trainers' models."""
