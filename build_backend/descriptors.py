"""Writes the PySpark client's protocol descriptors as a set that protoc can compile."""

import sys
from pathlib import Path

from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.rpc import error_details_pb2, status_pb2
from pyspark.sql.connect.proto import base_pb2


def add_with_imports(file: FileDescriptor, files: FileDescriptorSet) -> None:
    if any(known.name == file.name for known in files.file):
        return
    for imported in file.dependencies:
        add_with_imports(imported, files)
    files.file.add().ParseFromString(file.serialized_pb)


def main(output: Path) -> None:
    files = FileDescriptorSet()
    for module in (base_pb2, status_pb2, error_details_pb2):
        add_with_imports(module.DESCRIPTOR, files)
    output.write_bytes(files.SerializeToString())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
