"""Training steps, runs that can be rewound, and the frames that the panels draw."""
