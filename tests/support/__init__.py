"""What the tests that drive the built program have in common."""
