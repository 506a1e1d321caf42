# Rock, paper, scissors, lizard, Spock, by Sam Kass and Karen Bryla. Each move beats two others.
version: 1
moves: [rock, paper, scissors, lizard, spock]
beats:
  rock: [scissors, lizard]
  paper: [rock, spock]
  scissors: [paper, lizard]
  lizard: [paper, spock]
  spock: [rock, scissors]
