"""signbox reads fingerspelling from a camera, offline."""
