"""What each column is for: as the user has chosen, or as its title and its values show."""
