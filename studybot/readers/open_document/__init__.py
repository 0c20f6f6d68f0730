"""OpenDocument texts, presentations and spreadsheets, as LibreOffice saves them."""
