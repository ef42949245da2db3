"""Teaching a form: the sheet itself, coloured by meaning, beside the test that it gives.

A page that reads a file shows ``card``, which leads to the page on which cells are selected and named.
"""

from outburst.web.pages.teaching.card import teaching_card
from outburst.web.pages.teaching.routes import router

__all__ = ["router", "teaching_card"]
