"""The public site as plain files, made by asking its own views for every address."""
