"""The teacher's console: its pages, and the routes that they call."""

from fastapi import APIRouter

router = APIRouter(include_in_schema=False)
