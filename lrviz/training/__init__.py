"""Steps, runs that can be rewound, and the frames that show them."""
