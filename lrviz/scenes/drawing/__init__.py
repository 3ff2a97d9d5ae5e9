"""The parts of a Scene: primitives, the viewport, the theme and axes."""
