"""The paper's metrics for one page, and a runner that compares systems on many."""
