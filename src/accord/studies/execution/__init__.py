"""Where trials run: in child processes, on this machine or under Dask workers."""
