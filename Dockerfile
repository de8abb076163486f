# One image for the web process and for workers. PyPI's torch brings CUDA with it on Linux.
FROM python:3.11-slim
ENV PYTHONUNBUFFERED=1 REMIXCMS_HOME=/data HF_HOME=/models
RUN useradd --create-home remixcms && install -d -o remixcms /data /models
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source && rm -r /source
USER remixcms
ENTRYPOINT ["remixcms"]
CMD ["serve", "--no-worker", "--no-samples"]
