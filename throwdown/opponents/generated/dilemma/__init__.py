"""Generated bots for the prisoner's dilemma, and for any two-move game in which both can gain."""
