"""The torch modules: graph convolution, heads and pooling."""
