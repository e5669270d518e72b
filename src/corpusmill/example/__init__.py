"""The built-in example: synthetic profile pages whose true feature values are known."""
