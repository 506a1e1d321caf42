"""Who the learner plays, and how often."""
