"""The paper's finding at a scale that a CPU can reproduce."""
