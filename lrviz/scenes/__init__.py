"""Pure functions that turn a Frame into Scenes. They use no drawing library."""
