"""Playing: one match, a round robin or an evaluation, and the scheduler that they share."""
