"""The bank of next-move predictors that bots and agents share."""
