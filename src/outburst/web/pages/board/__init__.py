"""The pages of the daily cycle: the board, a face, a test, the grid and the import."""

from fastapi import APIRouter
from starlette.responses import RedirectResponse

router = APIRouter()
router.add_api_route("/", lambda: RedirectResponse("/sheet", 307))
