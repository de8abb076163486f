"""Witnesses, their collation against the published text, and the apparatus. No Django here."""
