"""The arithmetic of learning from a few judged texts what to expect of others like them."""
