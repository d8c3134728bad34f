"""Events: their files, schedules, workers and stored results."""
