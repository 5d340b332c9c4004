"""From the embeddings of many nodes to one for their graph, at once or through clusters."""
