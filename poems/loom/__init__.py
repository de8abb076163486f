"""The Loom: a branching workshop for drafts."""
