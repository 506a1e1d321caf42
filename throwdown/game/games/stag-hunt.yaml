# The stag hunt, with Brian Skyrms's payoffs. A stag is worth more than a hare, but takes two to catch.
version: 2
moves: [stag, hare]
payoffs:
  stag: {stag: 4, hare: 0}
  hare: {stag: 3, hare: 3}
rounds: 200
