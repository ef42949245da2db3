"""The pages of the daily cycle: the board, a face, a test, the grid and the import."""

from fastapi import APIRouter

from outburst.web.pages.board import checks, entering, faces, learning, overview, saved_test

router = APIRouter()
# The faces come last, since their address would also take a word such as "new".
for pages in (overview, entering, saved_test, checks, learning, faces):
    router.include_router(pages.router)
