"""The front end of live pages and the notebook widget. `page.LivePage` is its entry point."""
