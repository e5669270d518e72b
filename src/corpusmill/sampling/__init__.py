"""What the labels can say of the whole corpus: their weights, and the check behind them."""
