"""Single HTML files that open with no server and no network."""
