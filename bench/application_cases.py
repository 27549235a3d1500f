"""Set-ups of real applications, each with its true diagnosis. A fault is planted by options and load alone."""

from dataclasses import dataclass

SMALL_HEAP = "full_collections|heap_exhausted|young_too_small"
# A log does not say that its program is a job, whose data grows until it ends. So that growth counts as the reason,
# if the finding gives the larger heap.
OUTGROWN = f"{SMALL_HEAP}|live_set_growing"
SMALL_YOUNG = "young_too_small|premature_promotion"


@dataclass(frozen=True)
class Case:
    application: str
    release: int
    name: str
    options: str
    truth: str = ""  # A pattern for the code of the first finding. Empty for a healthy set-up.
    figure: str = "seconds"  # The application's own, by which advice is judged.
    load: str = ""
    length: int = 1  # Of the load on a server, against the usual one.

    @property
    def title(self) -> str:
        return f"{self.application}-{self.release}-{self.name}"


def heap(size: str, collector: str = "G1") -> str:
    return f"-XX:+Use{collector}GC -Xms{size} -Xmx{size}"


def server(application: str, release: int, name: str, options: str, truth: str = "", load: str = "") -> Case:
    return Case(application, release, name, options, truth, "per_second", load)


def touched(size: str, collector: str = "G1") -> str:
    """ZooKeeper copies so much that first touching its heap would be a second fault, on a host that is slow at it."""
    return f"{heap(size, collector)} -XX:+AlwaysPreTouch"


NO_ADAPTING = "-XX:-G1UseAdaptiveIHOP -XX:InitiatingHeapOccupancyPercent"
FIXED_YOUNG = "-Xmn1200m -XX:MaxGCPauseMillis=20"
MANY_WORKERS = "-XX:ParallelGCThreads=64 -XX:-UseDynamicNumberOfGCThreads"
CASES = [
    server("tomcat", 11, "healthy", heap("512m")),
    server("tomcat", 17, "healthy", heap("512m")),
    server("tomcat", 25, "healthy", heap("512m", "Parallel")),
    server("tomcat", 17, "young-2m", f"{heap('512m')} -Xmn2m", SMALL_YOUNG),
    server("tomcat", 25, "young-1m", f"{heap('512m', 'Parallel')} -Xmn1m", SMALL_YOUNG),
    server("tomcat", 11, "heap-16m", heap("16m"), SMALL_HEAP),
    server("tomcat", 17, "sessions", heap("64m"), "live_set_growing", "sessions"),
    server("tomcat", 17, "64-workers", f"{heap('32m')} {MANY_WORKERS}", "too_many_gc_threads"),
    server("tomcat", 17, "zgc-22m", heap("22m", "Z"), "allocation_stalls"),
    server("tomcat", 17, "metaspace-14m", f"{heap('512m')} -XX:MaxMetaspaceSize=14m", "metaspace_limit"),
    server("zookeeper", 11, "healthy", touched("2g")),
    server("zookeeper", 17, "healthy", touched("2g")),
    server("zookeeper", 21, "healthy", touched("2g")),
    Case("zookeeper", 11, "serial", touched("1400m", "Serial"), "collector_unsuited", "p99_ms", "large", 2),
    server("zookeeper", 17, "goal-1ms", f"{touched('1g')} -XX:MaxGCPauseMillis=1", "young_too_small"),
    Case("zookeeper", 21, "fixed-young", f"{touched('2g')} {FIXED_YOUNG}", "young_too_large", "p99_ms"),
    Case("zookeeper", 17, "threshold-95", f"{touched('600m')} {NO_ADAPTING}=95", "late_marking", "p99_ms"),
    Case(
        "zookeeper", 21, "threshold-5", f"{touched('600m')} {NO_ADAPTING}=5", "futile_cycles", "per_second", "reads", 3
    ),
    server("zookeeper", 11, "heap-330m", touched("330m"), SMALL_HEAP),
    server("zookeeper", 21, "young-6m", f"{touched('2g', 'Parallel')} -Xmn6m", SMALL_YOUNG),
    Case("h2", 11, "healthy", heap("1g", "Parallel")),
    Case("h2", 17, "healthy", heap("1g")),
    Case("h2", 25, "healthy", heap("1g")),
    Case("h2", 11, "heap-100m", heap("100m", "Parallel"), OUTGROWN),
    Case("h2", 17, "heap-80m", heap("80m"), OUTGROWN),
    Case("h2", 25, "young-4m", f"{heap('1g')} -Xmn4m", SMALL_YOUNG),
    Case("h2", 11, "small-old", f"{heap('300m', 'Parallel')} -Xmn250m", "full_collections"),
    Case("h2", 25, "zgc-130m", heap("130m", "Z"), "allocation_stalls|live_set_growing"),
    Case("h2", 17, "shenandoah-90m", heap("90m", "Shenandoah"), f"allocation_stalls|{OUTGROWN}"),
    Case("h2", 17, "heap-32m", heap("32m"), "out_of_memory|live_set_growing"),
    Case("lucene", 11, "healthy", heap("512m")),
    Case("lucene", 21, "healthy", heap("512m", "Serial")),
    Case("lucene", 25, "healthy", heap("512m")),
    Case("lucene", 11, "young-2m", f"{heap('512m')} -Xmn2m", SMALL_YOUNG),
    Case("lucene", 21, "young-512k", f"{heap('512m', 'Serial')} -Xmn512k", SMALL_YOUNG),
    Case("lucene", 25, "64-workers", f"{heap('64m')} {MANY_WORKERS}", "too_many_gc_threads"),
    Case("lucene", 25, "heap-12m", heap("12m"), "out_of_memory|live_set_growing"),
    Case("javac", 11, "healthy", heap("1g")),
    Case("javac", 21, "healthy", heap("1g")),
    Case("javac", 25, "healthy", heap("1g")),
    Case("javac", 11, "heap-56m", heap("56m"), OUTGROWN),
    Case("javac", 21, "heap-64m", heap("64m", "Parallel"), OUTGROWN),
    Case("javac", 25, "young-2m", f"{heap('1g')} -Xmn2m", SMALL_YOUNG),
    Case("javac", 21, "ratio-100", f"{heap('512m', 'Serial')} -XX:NewRatio=100", SMALL_YOUNG),
    Case("javac", 21, "metaspace-10m", f"{heap('1g')} -XX:MaxMetaspaceSize=10m", "metaspace_limit"),
    Case("javac", 25, "heap-24m", heap("24m"), "out_of_memory|live_set_growing"),
    Case("spark", 8, "healthy", f"{heap('1g', 'Parallel')} -XX:MetaspaceSize=256m"),
    Case("spark", 11, "healthy", heap("1g")),
    Case("spark", 17, "healthy", heap("1g")),
    Case("spark", 17, "young-4m", f"{heap('1g')} -Xmn4m", SMALL_YOUNG),
    Case("spark", 11, "goal-1ms", f"{heap('256m')} -XX:MaxGCPauseMillis=1", SMALL_YOUNG),
    Case("spark", 8, "small-old", f"{heap('500m', 'Parallel')} -Xmn400m", "full_collections"),
    Case("spark", 11, "metaspace-56m", f"{heap('1g')} -XX:MaxMetaspaceSize=56m", "metaspace_limit"),
    Case("spark", 17, "heap-100m", heap("100m"), "out_of_memory|live_set_growing"),
]
