# Chicken. Whoever swerves alone loses face, and if neither does, both crash.
version: 2
moves: [swerve, straight]
payoffs:
  swerve: {swerve: 0, straight: -1}
  straight: {swerve: 1, straight: -10}
rounds: 200
