"""What the model says about words and regions."""
