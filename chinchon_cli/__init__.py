"""The `chinchon` command: one thin module per subcommand."""
