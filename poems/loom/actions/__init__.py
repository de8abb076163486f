"""One file for each verb. The admin, commands and the worker write through these."""
