"""From raw features to matrices. All that is learned here is learned from training rows."""
