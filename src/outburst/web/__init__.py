"""The web app and HTTP API: parse a request, call one workflow, render."""

UPLOAD_MB = 100
