"""One warning for each face, from all that the mine knows. It changes no decision, and clears no face.

``warner.Warner`` is the way in. It takes a face at a moment (``moments``), finds a model's ``inputs`` as they
were known then, and joins the ``forecasts`` to the other ``signs``. ``outcomes`` turns the book into records
to learn from.
"""
