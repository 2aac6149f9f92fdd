# Scripted: every case gets this one reply, so a quarter pass. That tries the spec and the cases, and says nothing of a model.
tasks:
  route: billing
