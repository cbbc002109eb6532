"""What networks see of states and goals."""
