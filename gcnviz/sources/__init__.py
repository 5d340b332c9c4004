"""Where graphs come from: the catalogue, downloads and users' files."""
