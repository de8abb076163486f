"""One file for each verb. The admin, the commands and the tasks all write through these."""
