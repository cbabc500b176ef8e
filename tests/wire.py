"""Raw calls of the protocol, for what the client cannot be steered to do."""

import uuid

import grpc
import pyarrow as pa
from pyspark.sql.connect import proto
from pyspark.sql.connect.proto.base_pb2_grpc import SparkConnectServiceStub


def own_channel(server):
    """A connection that no other channel shares, so that closing it is felt."""
    options = [("grpc.use_local_subchannel_pool", 1), ("grpc.max_receive_message_length", -1)]
    return grpc.insecure_channel(server.address, options)


class Wire:
    """Raw calls in a client's session."""

    def __init__(self, spark, channel=None):
        self.client = spark.client
        self.stub = SparkConnectServiceStub(channel) if channel else spark.client._stub
        self.operation_id = str(uuid.uuid4())

    def call(self, method, **fields):
        request = getattr(proto, f"{method}Request")(session_id=self.client._session_id, **fields)
        request.user_context.user_id = self.client._user_id or ""
        return getattr(self.stub, method)(request, timeout=600)

    def execute(self, frame, reattachable=True, **option):
        options = [{"reattach_options": {"reattachable": reattachable}}, option]
        plan = frame._plan.to_proto(self.client)
        return self.call("ExecutePlan", operation_id=self.operation_id, plan=plan, request_options=options)

    def reattach(self, after=None):
        return self.call("ReattachExecute", operation_id=self.operation_id, last_response_id=after)

    def release(self, **what):
        self.call("ReleaseExecute", operation_id=self.operation_id, **what)

    def state(self):
        response = self.call("GetStatus", operation_status={"operation_ids": [self.operation_id]})
        return response.operation_statuses[0].state


def ids_in(responses):
    streams = [response.arrow_batch.data for response in responses if response.HasField("arrow_batch")]
    return pa.concat_tables(pa.ipc.open_stream(data).read_all() for data in streams)["id"].to_pylist()


def as_field(number, data):
    """The encoding of a message's field that holds `data`."""

    def varint(value):
        return bytes([value]) if value < 128 else bytes([value % 128 + 128]) + varint(value // 128)

    return varint(number * 8 + 2) + varint(len(data)) + data
