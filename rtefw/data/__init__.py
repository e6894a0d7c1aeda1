"""What flows through a pipeline: pairs, analysed documents and batches."""
