"""A browser laboratory for graph convolutional networks. Every module here is internal."""
