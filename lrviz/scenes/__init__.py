"""Pure functions from a Frame to things to draw. They know no drawing library."""
