"""One module a subcommand: arguments and display, no rules."""
