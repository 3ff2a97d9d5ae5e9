"""The .lrviz file: points, edits and the whole timeline. docs/formats.md describes it."""
