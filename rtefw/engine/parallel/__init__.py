"""Where the work of `in_parallel` runs: on threads, in other processes, or on a Dask cluster."""
