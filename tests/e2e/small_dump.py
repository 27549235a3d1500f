"""Writes a heap dump of a few objects, with a record of each kind, as a seed for the fuzzer."""

import struct
import sys

TEXTS = ["java/lang/Object", "java/lang/Thread", "java/lang/String", "[Ljava/lang/Object;", "java/lang/ref/Reference"]
TEXTS += ["java/lang/ref/Finalizer", "java/lang/OutOfMemoryError", "java/lang/Class", "java/util/ArrayList", "Plugin"]
CLASSES = len(TEXTS)
TEXTS += ["name", "value", "referent", "next", "<init>", "kept"]


def text(name):
    return TEXTS.index(name) + 1


def class_id(name):
    return 0x1000 + 0x80 * text(name)


def record(tag, body):
    return struct.pack(">BII", tag, 0, len(body)) + body


def class_dump(name, fields=(), parent="java/lang/Object", loader=0, static=0):
    body = struct.pack(">BQIQQ32xIH", 0x20, class_id(name), 0, 0 if name == parent else class_id(parent), loader, 0, 0)
    body += struct.pack(">HQBQ", 1, text("kept"), 2, static)
    return body + struct.pack(">H", len(fields)) + b"".join(struct.pack(">QB", text(field), 2) for field in fields)


def instance(address, name, *references):
    return struct.pack(f">BQIQI{len(references)}Q", 0x21, address, 0, class_id(name), 8 * len(references), *references)


def dump():
    data = b"JAVA PROFILE 1.0.2\0" + struct.pack(">IQ", 8, 1_700_000_000_000)
    data += b"".join(record(1, struct.pack(">Q", text(each)) + each.encode()) for each in TEXTS)
    data += b"".join(record(2, struct.pack(">IQIQ", text(c), class_id(c), 0, text(c))) for c in TEXTS[:CLASSES])
    data += record(4, struct.pack(">QQQQII", 1, text("<init>"), 0, 0, text("java/lang/OutOfMemoryError"), 0))
    data += record(5, struct.pack(">IIIQQ", 1, 1, 2, 1, 1))
    heap = class_dump("java/lang/Object", static=0x8000) + class_dump("java/lang/Class")
    heap += class_dump("java/lang/Thread", ["name"]) + class_dump("java/lang/String", ["value"])
    heap += class_dump("[Ljava/lang/Object;") + class_dump("java/util/ArrayList", ["value"])
    heap += class_dump("java/lang/ref/Reference", ["referent", "next"]) + class_dump("Plugin", ["next"], loader=0x8090)
    heap += class_dump("java/lang/ref/Finalizer", parent="java/lang/ref/Reference")
    heap += instance(0x8000, "java/util/ArrayList", 0x8010)
    heap += struct.pack(">BQIIQ4Q", 0x22, 0x8010, 0, 4, class_id("[Ljava/lang/Object;"), 0x8030, 0x8040, 0x8050, 0)
    heap += instance(0x8030, "Plugin", 0x8040) + instance(0x8040, "Plugin", 0x8030)
    heap += instance(0x8050, "java/lang/ref/Finalizer", 0x8030, 0x8050)
    heap += instance(0x8070, "java/lang/Thread", 0x8080) + instance(0x8080, "java/lang/String", 0x80A0)
    heap += instance(0x8090, "java/lang/Object") + struct.pack(">BQIIB4s", 0x23, 0x80A0, 0, 4, 8, b"main")
    heap += struct.pack(">BQII", 8, 0x8070, 1, 1) + struct.pack(">BQII", 3, 0x8040, 1, 1)
    return data + record(0x1C, heap) + record(0x2C, b"")


if __name__ == "__main__":
    sys.stdout.buffer.write(dump())
