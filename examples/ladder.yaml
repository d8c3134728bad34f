# The built-in bots against each other, on a fresh secret seed. docs/bots.md has the results.
name: The ladder
deals: 5000
bots: [greedy, lookahead, expert]
