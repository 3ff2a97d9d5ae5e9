"""The 3-D views. They are projected here, so that a renderer draws only flat polygons."""
