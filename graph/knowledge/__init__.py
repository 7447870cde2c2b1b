"""What the rules about facts, states and decisions share, and the questions that are asked of them."""
