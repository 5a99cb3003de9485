"""What the suites share: the binary, plans to give it, and stand-ins for its peers."""
