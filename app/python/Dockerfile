# A Beam worker that can scan. From the project's folder, after packaging/deb:
#   docker build --file app/python/Dockerfile --tag IMAGE .
# The versions of Python and Beam must be those that start the pipeline.
FROM apache/beam_python3.11_sdk:2.60.0
COPY build/recordscope_*.deb /tmp/
COPY app/python /tmp/python
RUN apt-get update \
    && apt-get install --yes --no-install-recommends /tmp/recordscope_*.deb \
    && pip install --no-cache-dir /tmp/python \
    && rm -rf /tmp/recordscope_*.deb /tmp/python /var/lib/apt/lists/*
