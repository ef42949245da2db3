"""The reports that the mine owes, and the outburst record cards."""

from fastapi import APIRouter

from outburst.web.pages.reports import card_import, cards, documents

router = APIRouter()
for pages in (documents, card_import, cards):
    router.include_router(pages.router)
