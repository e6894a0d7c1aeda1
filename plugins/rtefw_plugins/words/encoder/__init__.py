"""Words as a sentence encoder sees them."""
