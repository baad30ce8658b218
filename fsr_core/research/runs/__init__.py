"""One execution of a research: what its sessions share, what it costs and where it stands."""
