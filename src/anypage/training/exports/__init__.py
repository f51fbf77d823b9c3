"""Data and configuration for the trainers that the paper used."""
