"""Files in and out, as plain dataclasses. Nothing here touches the database."""
