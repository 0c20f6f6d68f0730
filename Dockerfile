FROM python:3.11-slim

# The default wheel of torch brings gigabytes of CUDA libraries, which only the gpu profile wants.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN apt-get update && apt-get install -y --no-install-recommends tini && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY constraints.txt .
RUN pip install --no-cache-dir --constraint constraints.txt --index-url "$TORCH_INDEX" torch
COPY pyproject.toml README.md LICENSE ./
COPY studybot studybot
COPY tui tui
RUN pip install --no-cache-dir --constraint constraints.txt ".[postgres]" \
    && useradd --create-home --uid 1000 studybot \
    && install -d -o studybot /data /data/models

USER studybot
WORKDIR /data
ENV STUDYBOT_DATA=/data/records HF_HOME=/data/models XDG_CACHE_HOME=/data/models/cache
EXPOSE 8000
# A container's first process ignores SIGTERM unless it handles it. With -g, tini passes it to the shell's child too.
ENTRYPOINT ["tini", "-g", "--"]
CMD ["sh", "-c", "studybot index /course --allow-empty && exec studybot serve --host 0.0.0.0 --watch"]
