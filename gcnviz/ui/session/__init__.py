"""What the server holds for each visitor, and how a link describes it."""
