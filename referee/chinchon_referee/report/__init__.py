"""The web report and its replay viewer: static files that are safe to publish."""
