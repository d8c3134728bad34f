"""Each module holds one subcommand, as `command`, and is imported only when it is called."""
