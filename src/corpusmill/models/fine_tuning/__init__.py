"""Fine-tuning an encoder, for the stack. Only `training` and `head` need PyTorch."""
