"""Strong generated bots for rock-paper-scissors, from the ideas behind the winners of public contests."""
