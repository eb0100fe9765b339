FROM docker.io/library/debian:12-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates nano python3 python3-venv \
    && rm -rf /var/lib/apt/lists/*
COPY . /src
RUN python3 -m venv /opt/pbem \
    && /opt/pbem/bin/pip install --no-cache-dir --constraint /src/requirements.txt '/src[notify,postgres]'
RUN useradd --uid 1000 --home-dir /data pbem && install -d -o pbem -g pbem /data
USER pbem
WORKDIR /data
VOLUME /data
ENV PATH=/opt/pbem/bin:$PATH
ENTRYPOINT ["pbem"]
CMD ["serve"]
