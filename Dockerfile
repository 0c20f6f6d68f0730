FROM python:3.11-slim

WORKDIR /app
COPY constraints.txt .
# The default wheel of torch brings gigabytes of CUDA libraries.
RUN pip install --no-cache-dir --constraint constraints.txt --index-url https://download.pytorch.org/whl/cpu torch
COPY pyproject.toml README.md LICENSE ./
COPY studybot studybot
COPY tui tui
RUN pip install --no-cache-dir --constraint constraints.txt . \
    && useradd --create-home studybot \
    && install -d -o studybot /data/index /data/models

USER studybot
WORKDIR /data
ENV STUDYBOT_INDEX=/data/index HF_HOME=/data/models
EXPOSE 8000
CMD ["sh", "-c", "studybot index /course && exec studybot serve --host 0.0.0.0"]
