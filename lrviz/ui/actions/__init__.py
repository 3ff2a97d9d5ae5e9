"""The menus that open dialogs or change the screen, and the Qt objects of all menus."""
