"""What differs between two layouts, and why."""
