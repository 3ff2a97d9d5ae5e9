"""The doubts that a table does not settle. lrviz asks about them in place of fitting it wrongly."""
