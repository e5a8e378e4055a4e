"""What every subject uses: array types, partitions, hashing, tables of text, wording and compiled kernels."""
