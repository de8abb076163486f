"""The only package that imports torch or transformers.

From the bottom up: `tree` and the networks know token ids alone, `scorer` walks a tree through a
network, `model` adds text, and `pipeline` runs the three stages on a poem.
"""
