"""One file for each `signbox-tools` command."""
