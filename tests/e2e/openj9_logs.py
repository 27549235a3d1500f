"""Writes logs in the form of OpenJ9's -verbose:gc, since no package has that JVM. As a program, it fills a folder."""

import sys
from datetime import datetime, timedelta
from pathlib import Path

MB = 1 << 20
OPENING = '<?xml version="1.0" ?>\n\n<verbosegc xmlns="http://www.ibm.com/j9/verbosegc" version="0a1b2c3_CMPRSS">\n'
CLOSING = "</verbosegc>\n"


class Jvm:
    """A heap of 256 MB. With gencon, 64 MB of that is the nursery, of which half is in reserve."""

    def __init__(self, policy="gencon", start=datetime(2026, 3, 1, 3)):
        self.policy, self.start, self.id, self.ms, self.last_ms = policy, start, 0, 0.0, 0.0
        self.clock_error = timedelta()
        self.pauses = []

    def tag(self, name, close=" /", **attributes):
        self.id += 1
        date = self.start + self.clock_error + timedelta(milliseconds=self.ms)
        more = "".join(f' {key}="{value}"' for key, value in attributes.items())
        return f'<{name} id="{self.id}" timestamp="{date.isoformat(timespec="milliseconds")}"{more}{close}>\n'

    def heading(self):
        values = {"gcPolicy": f"-Xgcpolicy:{self.policy}", "maxHeapSize": hex(256 * MB), "gcthreads": 2, "numCPUs": 2}
        lines = [f'  <attribute name="{name}" value="{value}" />\n' for name, value in values.items()]
        lines += [f'    <vmarg name="{option}" />\n' for option in ("-Xmx256m", "-Dpassword=hunter2")]
        return OPENING + self.tag("initialized", "") + "".join(lines) + "</initialized>\n\n"

    def memory(self, young, old):
        def pool(name, used, total, close=" /"):
            return f'    <mem type="{name}" free="{(total - used) * MB}" total="{total * MB}"{close}>\n'

        reserve, pools = 0, pool("tenure", old, 256)
        if self.policy == "balanced":
            pools = pool("eden", young, 32)
        if self.policy == "gencon":
            reserve = 32
            pools = pool("nursery", young + 32, 64, "") + pool("allocate", young, 32) + pool("survivor", 32, 32)
            pools += "    </mem>\n" + pool("tenure", old, 192)
        free = (256 - young - old - reserve) * MB
        return f'  <mem-info free="{free}" total="{256 * MB}">\n{pools}  </mem-info>\n'

    def increment(self, kind, ms, before, after, operations, cycle=None, inside=""):
        text = "" if cycle else self.tag("cycle-start", type=kind, contextid=0)
        cycle = cycle or self.id
        text += self.tag("gc-start", "", type=kind, contextid=cycle) + self.memory(*before) + "</gc-start>\n"
        for name in operations:
            self.ms += ms / len(operations)
            text += self.tag("gc-op", "", type=name, timems=f"{ms / len(operations):.3f}", contextid=cycle)
            text += inside + "</gc-op>\n"
        cpu = {"usertimems": f"{2 * ms:.3f}", "systemtimems": "0.000", "activeThreads": 2}
        text += self.tag("gc-end", "", type=kind, contextid=cycle, durationms=f"{ms:.3f}", **cpu)
        return text + self.memory(*after) + "</gc-end>\n"

    def pause(self, body, after_ms=1000, reach_ms=0.05, last="main"):
        self.ms += after_ms
        began, interval = self.ms, self.ms - self.last_ms
        self.last_ms = began
        text = self.tag("exclusive-start", "", intervalms=f"{interval:.3f}")
        text += f'  <response-info timems="{reach_ms:.3f}" threads="3" lastname="{last}" />\n</exclusive-start>\n'
        text += body()
        self.ms += 0.25
        self.pauses.append(round((self.ms - began) * 1e6))
        return text + self.tag("exclusive-end", durationms=f"{self.ms - began:.3f}") + "\n"

    def scavenge(self, ms=5, old=20, **options):
        copied = f'  <scavenger-info tenureage="10" />\n  <memory-copied type="tenure" bytes="{MB}" />\n'

        def body():
            return self.tag("af-start") + self.increment(
                "scavenge", ms, (32, old), (2, old + 1), ["scavenge"], inside=copied
            )

        return self.pause(body, **options)

    def whole(self, ms=200, before=190, after=100, trigger="af-start", end="", **options):
        kind = "global garbage collect" if self.policy == "balanced" else "global"

        def body():
            return self.tag(trigger) + self.increment(kind, ms, (0, before), (0, after), ["mark", "sweep"]) + end

        return self.pause(body, **options)

    def concurrent_cycle(self):
        text = self.pause(lambda: self.tag("cycle-start", type="global", contextid=0))
        cycle = self.id - 1

        def body():
            final = self.tag("concurrent-global-final")
            return final + self.increment("global", 30, (0, 180), (0, 60), ["card-cleaning", "mark", "sweep"], cycle)

        return text + self.pause(body, after_ms=400)

    def partial(self):
        def body():
            return self.tag("allocation-taxation") + self.increment(
                "partial gc", 8, (32, 50), (0, 52), ["copy forward"]
            )

        return self.pause(body)

    def global_mark(self):
        cycle = self.id + 2
        text = self.pause(lambda: self.increment("global mark phase", 4, (9, 50), (9, 50), ["mark increment"]))
        self.ms += 300
        text += self.tag("concurrent-end", "", type="GMP work packet processing", contextid=cycle)
        return (
            text + self.tag("gc-op", type="mark increment", timems="300.000", contextid=cycle) + "</concurrent-end>\n"
        )

    def healthy(self):
        steps = {
            "gencon": [self.scavenge] * 8 + [self.concurrent_cycle],
            "balanced": [self.partial] * 8 + [self.global_mark],
            "optthruput": [lambda: self.whole(40, after=30, after_ms=5000)] * 6,
            "optavgpause": [self.concurrent_cycle] * 3,
        }
        return self.heading() + "".join(step() for step in steps[self.policy]) + CLOSING


if __name__ == "__main__":
    for each in ("gencon", "balanced", "optthruput", "optavgpause"):
        Path(sys.argv[1], each).write_text(Jvm(each).healthy())
