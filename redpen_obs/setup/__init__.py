"""First-run set-up and diagnosis, for the guided page, `redpen setup` and `redpen doctor`."""
