"""Choosing a poem's menus and scoring their table. `pipeline` runs the stages in order."""
