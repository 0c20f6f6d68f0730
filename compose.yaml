services:
  studybot:
    build: .
    # The API has no access control, so it is published on loopback only.
    ports:
      - "127.0.0.1:8000:8000"
    volumes:
      - ${COURSE:-./corpus}:/course:ro
      - index:/data/index
      - models:/data/models
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 30s
      start_period: 10m
    restart: unless-stopped

volumes:
  index:
  models:
