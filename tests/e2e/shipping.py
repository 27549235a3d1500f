"""What people and log services do to a log. Each function takes lines and a seeded random source, and returns text."""

import csv
import html
import io
import json
import re


def records(lines, random, stream="app-1"):
    """As a service stores them: the line in one field among others, in any position."""
    key = random.choice(["message", "_raw", "textPayload", "log", "@message", "line"])
    keys = [key, "timestamp", "stream", "level", "id"]
    random.shuffle(keys)
    for number, line in enumerate(lines):
        fields = {key: line, "timestamp": 1769860800000 + number, "stream": stream, "level": "info"}
        fields["id"] = f"{random.getrandbits(64):x}"
        yield {name: fields[name] for name in keys}


def go_escapes(text):
    return text.replace(">", "\\u003e").replace("<", "\\u003c")


def json_lines(lines, random):
    return "".join(go_escapes(json.dumps(record)) + "\n" for record in records(lines, random))


def json_array(lines, random):
    return json.dumps(list(records(lines, random)), indent=random.choice([None, 2]))


def search_hits(lines, random):
    hits = [{"_index": "logs", "_score": None, "_source": record} for record in records(lines, random)]
    return json.dumps({"took": 3, "hits": {"total": {"value": len(hits)}, "hits": hits}})


def time_and_line_pairs(lines, random):
    values = [[str(1769860800000000000 + number), line] for number, line in enumerate(lines)]
    return go_escapes(json.dumps({"data": {"result": [{"stream": {"pod": "app-1"}, "values": values}]}}))


def table(lines, random):
    rows = list(records(lines, random))
    text = io.StringIO()
    quoting = random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.DictWriter(text, rows[0].keys(), delimiter=random.choice(",;\t"), quoting=quoting)
    writer.writeheader()
    writer.writerows(rows)
    return random.choice(["", "\ufeff"]) + text.getvalue()


def plain(lines, random):
    return "".join(line + "\n" for line in lines)


def from_a_web_page(lines, random):
    return html.escape(plain(lines, random))


def with_pod_prefix(lines, random):
    return "".join(f"[pod/app-1/java] {line}\n" for line in lines)


WRAPPERS = [json_lines, json_array, search_hits, time_and_line_pairs, table, plain, from_a_web_page, with_pod_prefix]


def as_written(lines, random):
    return lines


def newest_first(lines, random):
    return lines[::-1]


def written_twice(lines, random):
    return [line for line in lines for _ in range(2)]


def newest_file_first(lines, random):
    """Rotated between two collections, and joined by `cat gc.log*`."""
    starts = [i for i, line in enumerate(lines) if re.search(r"gc,start|: \[GC |Collection \([^)]*\)$", line)]
    cut = random.choice(starts[len(starts) // 3 : 2 * len(starts) // 3])
    return lines[cut:] + lines[:cut]


ORDERS = [as_written, newest_first, written_twice, newest_file_first]


def interleaved(logs, random):
    """Pairs of a log's index and a line, with each log in its own order."""
    left = {index: iter(lines) for index, lines in enumerate(logs)}
    while left:
        index = random.choice(list(left))
        for _ in range(random.randint(1, 30)):
            if (line := next(left[index], None)) is None:
                del left[index]
                break
            yield index, line
