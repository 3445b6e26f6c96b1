"""The networks, in plain torch. Shapes: B sentences, K hypotheses, T steps, L input length, V tokens."""
