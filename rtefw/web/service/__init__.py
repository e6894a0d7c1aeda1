"""The HTTP service that `rtefw serve` runs."""
