"""Lines of a G1 log, for tests whose right answers are plain to see."""

from harness import MS, report

HEADER = """[0.005s][info][gc] Using G1
[0.005s][info][gc,init] Version: 17.0.15+6
[0.005s][info][gc,init] CPUs: 4 total, 4 available
"""


def safepoint(end, name, reach_ms, inside_ms):
    reach, inside = round(reach_ms * MS), round(inside_ms * MS)
    return (
        f'[{end:.3f}s][info][safepoint] Safepoint "{name}", Time since last: 1000000 ns, '
        f"Reaching safepoint: {reach} ns, At safepoint: {inside} ns, Total: {reach + inside} ns\n"
    )


def pause(number=0, end=5, ms=200, user=0.76, system=0, reach=0.05, termination=0, title=None, after=50):
    """A pause of four workers, who copy objects when they are not in termination."""
    title = title or "Pause Young (Normal) (G1 Evacuation Pause)"

    def workers(name, each):
        spread = f"Min: {each:.1f}, Avg: {each:.1f}, Max: {each:.1f}, Diff: 0.0, Sum: {4 * each:.1f}, Workers: 4"
        return f"[debug][gc,phases] GC({number})     {name} (ms): {spread}"

    lines = [
        f"[info][gc,task] GC({number}) Using 4 workers of 4 for evacuation",
        f"[info][gc,phases] GC({number})   Evacuate Collection Set: {0.98 * ms:.1f}ms",
        workers("Object Copy", 0.97 * ms - termination),
        workers("Termination", termination),
        f"[info][gc] GC({number}) {title} {after + 100}M->{after}M(2048M) {ms:.3f}ms",
        f"[info][gc,cpu] GC({number}) User={user:.2f}s Sys={system:.2f}s Real={ms / 1000:.2f}s",
    ]
    start = f"[{end - ms / 1000:.3f}s][info][gc,start] GC({number}) {title}\n"
    body = "".join(f"[{end:.3f}s]{line}\n" for line in lines)
    return start + body + safepoint(end, "G1CollectForAllocation", reach, ms + 0.1)


def read(*parts):
    return report("-", input=HEADER + "".join(parts))


def full(number, end, after, trigger="G1 Compaction Pause"):
    return f"[{end:.3f}s][info][gc] GC({number}) Pause Full ({trigger}) {after + 99}M->{after}M(2048M) 30.000ms\n"
