"""The .lrviz file: points, edits and the whole timeline. See docs/development/formats.md."""
