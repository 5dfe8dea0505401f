"""Where frames come from: cameras and files."""
