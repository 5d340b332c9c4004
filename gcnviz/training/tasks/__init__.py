"""What each task trains: its inputs, its network, its loss and its scores."""
