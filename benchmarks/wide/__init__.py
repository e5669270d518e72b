"""Every model, selection method, block, format and command, beside the plain library call."""
