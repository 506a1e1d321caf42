"""Scripted opponents: the zoo, generated bots and the RoShamBo bots."""
