"""What a bot needs: cards, rules, messages, the meld solver and the Python SDK."""
