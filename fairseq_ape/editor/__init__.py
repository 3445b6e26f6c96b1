"""Post-editing for users: artificial triplets, and the model folder with its training and tuning."""
