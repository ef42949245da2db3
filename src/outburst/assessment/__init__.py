"""Where model and rules meet: the warning, its reasons, and what would have to change."""
