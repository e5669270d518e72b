"""What is predicted: the kinds of target, one module each, and their labels."""
