"""How `expert` weighs its moves, and the self-play that taught it. See docs/bots.md."""
