"""rtefw beside other libraries. Each module prints rows of one table, from a process of its own."""
