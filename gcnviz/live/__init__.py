"""Playing runs for visitors, who share the machine's cores."""
