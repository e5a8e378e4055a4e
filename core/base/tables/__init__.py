"""Tables of text, as people and programs write them: edge lists, colours, labels and partitions."""
