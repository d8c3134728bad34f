"""Self-play training. Run `python -m chinchon_bots.expert_parts.training`."""
