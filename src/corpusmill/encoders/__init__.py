"""Pretrained sentence encoders: their files, and running them on ONNX Runtime."""
