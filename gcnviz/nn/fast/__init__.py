"""Ways to compute the same thing sooner, kept here so that the layers stay equations."""
