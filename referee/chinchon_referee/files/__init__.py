"""The one loader behind every YAML file that users write."""
