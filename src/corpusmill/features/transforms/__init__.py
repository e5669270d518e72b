"""What a fold learns from its training rows, to turn a block's raw features into columns."""
