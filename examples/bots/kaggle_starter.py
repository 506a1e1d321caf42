"""Kaggle's format: rock is 0, paper 1 and scissors 2. This bot beats the last move, or plays at random if behind."""

import random


def agent(observation, configuration):
    if observation.step == 0 or observation.reward < 0:
        return random.randrange(configuration.signs)
    return (observation.lastOpponentAction + 1) % configuration.signs
