"""Online experience: gathering, replaying and relabelling it."""
