"""Many jobs from one command: on all cores or on a Dask cluster, into a table that can be resumed."""
