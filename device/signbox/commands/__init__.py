"""One file for each `signbox` command. `cli.py` imports only the one that runs, to start quickly."""
