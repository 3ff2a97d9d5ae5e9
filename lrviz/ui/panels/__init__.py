"""The live panels. They read the workspace and issue its commands."""
