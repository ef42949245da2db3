"""Tables, forms and the typed grid as records."""
