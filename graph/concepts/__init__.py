"""Clusters of related events, and the concepts that dense clusters become."""
