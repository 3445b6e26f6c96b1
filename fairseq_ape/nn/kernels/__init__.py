"""The operations beneath the networks, each in torch and as a compiled loop for a CPU."""
