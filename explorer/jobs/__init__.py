"""Work in other processes: cancellable, watched for memory, and cached."""
