"""Propose alternatives for a poem's words and score every reading. No Django here.

Only `scoring.engine` imports torch, so the web process can use the rest.
"""
