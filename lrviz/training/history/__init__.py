"""Training runs that can be edited, compared and rewound."""
