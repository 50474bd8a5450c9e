"""Writes the API's OpenAPI schema to build/, where the pages' types are generated from it."""

import json
from pathlib import Path

from fastapi import FastAPI

from daywise.web import api

app = FastAPI()
app.include_router(api.router)
Path("build").mkdir(exist_ok=True)
Path("build/openapi.json").write_text(json.dumps(app.openapi()))
