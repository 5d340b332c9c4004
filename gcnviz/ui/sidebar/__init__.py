"""The sidebar's panels, which several pages share."""
