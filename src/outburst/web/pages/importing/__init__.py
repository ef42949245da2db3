"""Importing workbooks: what they would add and decide is shown first, and saved when the engineer says so."""

from outburst.web.pages.importing.routes import router

__all__ = ["router"]
