"""A job for scripts/check-wheel. It serves its folder over HTTPS on loopback, and counts a file's lines."""

import http.server
import ssl
import threading

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain("certificate.pem", "key.pem")
site = http.server.ThreadingHTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler)
site.socket = context.wrap_socket(site.socket, server_side=True)
threading.Thread(target=site.serve_forever, daemon=True).start()

spark = SparkSession.builder.getOrCreate()
try:
    print(spark.read.text(f"https://127.0.0.1:{site.server_port}/lines.txt").count())
except PySparkException as error:
    print(error)
