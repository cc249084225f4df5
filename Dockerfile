FROM python:3.15-slim

# The `gpu` profile of docker-compose.yml takes the CUDA build instead.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 SCIANNOT_HOME=/data HF_HOME=/data/hub

WORKDIR /source
COPY requirements.txt .
RUN pip install --index-url "$TORCH_INDEX" "$(grep '^torch==' requirements.txt)" \
    && pip install --requirement requirements.txt
COPY . .
RUN pip install --constraint requirements.txt ".[postgres,s3]" \
    && useradd --create-home sciannot \
    && install --directory --owner sciannot --mode 700 /data

USER sciannot
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["sciannot"]
CMD ["serve", "--host", "0.0.0.0"]
