"""A whole site as one zip file, format 1, which either database can read.

It holds `manifest.json`, a file of JSON rows for each table, and the media and theme folders.
Tables are read and written through the models as they stood at the manifest's migrations, so a
backup from any release is restored as it was, and then migrated.
"""
