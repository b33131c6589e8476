"""Results as documents and as JSON. Reports ask the problem; they work nothing out."""
