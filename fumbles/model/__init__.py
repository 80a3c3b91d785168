"""What a table says, once the loader has checked, completed and frozen it."""
