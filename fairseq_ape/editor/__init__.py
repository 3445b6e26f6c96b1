"""Post-editing with a trained model folder."""
