"""Setting up a face on one page: its boxes, what is typed into them, and what its holes would allow."""

from outburst.web.pages.face_setup.routes import router

__all__ = ["router"]
