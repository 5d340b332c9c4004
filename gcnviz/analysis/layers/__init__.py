"""What a trained network's layers do, for one node, one graph or all of them."""
