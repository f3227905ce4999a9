"""Real servers on loopback, for the groups of tests beside this folder."""
