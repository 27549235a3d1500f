"""Programs with one known fault each, and the JDKs and collectors on which it can occur."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Situation:
    code: str  # A pattern for the first finding. Empty for a healthy run.
    java: str
    on: str  # Pairs of a release and a collector. CI takes the first.
    symptom: str = ""  # A pattern for the log's lines that our options must cut by 80%. Empty if there are no options.
    never: str = "DisableExplicitGC"  # A pattern for advice that cannot help.
    lacks_evidence: str = (
        ""  # Those of "run", "log" and "recording" that cannot show it, each alone or before ":RELEASE".
    )
    memory_limit_mb: int = 0
    is_killed: bool = False  # That is its symptom.
    more_log_tags: str = ""  # Those that show the symptom.
    slow_output: bool = False  # The log also goes to a pipe that is read slowly.
    cures: bool = True  # Otherwise our options only ease it, and the finding may stay.
    is_slow: bool = False  # It takes minutes, and is left out of CI.

    @property
    def has_options(self) -> bool:
        return bool(self.symptom) or self.is_killed


FULL = "Pause Full|Full GC"
NO_HEAP = "-Xmx|DisableExplicitGC"
FIXED = "-Xms256m -Xmx256m"
STOPPING = "8:serial 8:parallel 11:parallel 17:serial 17:parallel 21:parallel 25:serial 25:parallel"
G1 = "17:g1 8:g1 11:g1 21:g1 25:g1"
CONCURRENT = "17:zgc 21:zgen 25:zgen 17:shenandoah 25:shenandoah"

SITUATIONS = {
    "metaspace-limit": Situation(
        "metaspace_limit",
        "-Xmx256m -XX:MaxMetaspaceSize=32m Situations many-classes",
        f"{G1} 17:parallel 25:serial 21:zgen 17:shenandoah",
        "Clear Soft|Last ditch|allocation failed",
        NO_HEAP,
    ),
    "metaspace-growth": Situation(
        "metaspace_growth", f"{FIXED} Situations reloading", "17:parallel 8:parallel 11:serial 25:serial", FULL, NO_HEAP
    ),
    "class-leak": Situation(
        "class_leak",
        f"{FIXED} Situations class-leak",
        "17:g1 11:g1 21:g1 25:g1 17:parallel 25:serial 21:zgen",
        never=NO_HEAP,
    ),
    "code-cache": Situation(
        "code_cache_full",
        f"{FIXED} -Xcomp -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=3m Situations much-code",
        "25:serial 21:g1 21:parallel",
        "CodeCache GC",
        NO_HEAP,
        lacks_evidence="recording:21",  # That JVM cannot start one in so small a cache.
    ),
    "direct-memory": Situation(
        "direct_memory",
        f"{FIXED} -XX:MaxDirectMemorySize=32m Situations direct-buffers",
        f"{G1} 8:parallel 17:parallel 25:serial 21:zgen 17:shenandoah",
        r"System\.gc|Explicit GC",
        NO_HEAP,
        lacks_evidence="log",
    ),
    "explicit": Situation("explicit_gc", f"{FIXED} Situations explicit", f"{G1} 8:cms 11:cms", FULL, NO_HEAP),
    "explicit-in-full": Situation(
        "explicit_gc",
        f"{FIXED} -XX:-ExplicitGCInvokesConcurrent Situations explicit",
        "25:shenandoah 17:shenandoah",
        FULL,
        NO_HEAP,
    ),
    "explicit-without-cycles": Situation(
        "explicit_gc", f"{FIXED} Situations explicit", "17:parallel 8:serial", never=NO_HEAP + "|InvokesConcurrent"
    ),
    "gc-run": Situation("heap_inspection", f"{FIXED} Situations gc-run", "17:g1 11:parallel 25:serial", never=NO_HEAP),
    "histograms": Situation(
        "heap_inspection", f"{FIXED} Situations histograms", f"{G1} 17:parallel 25:serial", never=NO_HEAP
    ),
    "dumps": Situation(
        "heap_inspection",
        f"{FIXED} -XX:+HeapDumpAfterFullGC Situations explicit",
        "17:serial 8:parallel 25:g1",
        r"Heap Dump \(after",
        NO_HEAP,
        lacks_evidence="recording:8",
        cures=False,
    ),
    "humongous": Situation("humongous", f"{FIXED} Situations large-arrays", G1, "G1 Humongous Allocation"),
    "leak": Situation("live_set_growing", f"{FIXED} Situations leak", f"{G1} 17:zgc 17:shenandoah", never="-Xmx"),
    "gc-locker": Situation(
        "gc_locker",
        "-Xms128m -Xmx128m Situations compression",
        "17:g1 11:g1 21:g1 17:parallel 11:serial",
        never=NO_HEAP,
    ),
    "pinned": Situation("pinned_objects", "-Xms128m -Xmx128m Situations compression", "25:g1", never=NO_HEAP),
    "promotion": Situation(
        "premature_promotion", "-Xms400m -Xmx400m -Xmn16m Situations batches", f"17:parallel {STOPPING}", FULL
    ),
    "small-heap": Situation(
        "full_collections|heap_exhausted",
        "-Xms112m -Xmx112m Churn 600mb 2 72",
        "17:parallel 8:parallel 25:parallel 11:serial 25:serial",
        FULL,
    ),
    "small-old-generation": Situation(
        "full_collections",
        "-Xms400m -Xmx400m -Xmn360m Churn 6000mb 2 48",
        "17:parallel 8:parallel 25:serial",
        FULL,
        NO_HEAP,
        lacks_evidence="recording",
    ),
    "small-heap-in-regions": Situation(
        "full_collections|heap_exhausted",
        "-Xms96m -Xmx96m Churn 800mb 2 80",
        G1,
        f"{FULL}|o-space|Evacuation Failure",
    ),
    "stalls": Situation(
        "allocation_stalls|heap_exhausted",
        "-Xms128m -Xmx128m Churn 1500mb 1 64",
        CONCURRENT,
        "Allocation Stall|Pause Degenerated.*ms",
    ),
    "out-of-memory": Situation(
        "out_of_memory|full_collections|heap_exhausted",
        "-Xmx48m Churn 1000mb 2 64",
        "17:g1 8:parallel 21:serial 25:g1 25:zgen",
        f"{FULL}|Out Of Memory",
        lacks_evidence="recording",  # The program halts before it is written.
    ),
    "heap-growth": Situation(
        "heap_growth", "-Xms8m -Xmx1g Situations loading", "17:serial 8:parallel 17:parallel 25:serial", FULL
    ),
    "references": Situation(
        "reference_processing",
        f"{FIXED} Situations references",
        "17:g1 25:g1 21:parallel",
        never=NO_HEAP,
        lacks_evidence="log recording",
    ),
    "references-on-one-thread": Situation(
        "reference_processing",
        f"{FIXED} Situations references",
        "11:parallel",
        r"FinalRef: [1-9]",  # Where the workers share it, the line has the time of each.
        NO_HEAP,
        "log",
        more_log_tags=",gc+phases+ref=debug",
        cures=False,
    ),
    "deep-threads": Situation(
        "root_scanning",
        f"{FIXED} -Xmn32m Situations deep-threads",
        G1,
        lacks_evidence="log recording:8 recording:11",
    ),
    "container": Situation(
        "container_limit",
        "-Xms1g -Xmx1g -Xmn600m Churn 3000mb 2 16",
        "17:parallel 8:serial 25:g1",
        lacks_evidence="recording log:8",
        is_killed=True,
        memory_limit_mb=400,
    ),
    "many-threads": Situation(
        "too_many_gc_threads",
        f"{FIXED} -XX:ParallelGCThreads=64 -XX:-UseDynamicNumberOfGCThreads Churn 2000mb 2 24",
        "17:g1 11:g1 25:parallel",
        "Using 64 workers",
        NO_HEAP,
        lacks_evidence="log:11",
    ),
    "serial-by-default": Situation(
        "serial_by_default",
        "-XX:ActiveProcessorCount=1 -Xms3g -Xmx3g Churn 900mb 1 700",
        "17:default 25:default",
        "Using Serial",
        NO_HEAP,
    ),
    "slow-log": Situation(
        "log_io",
        f"{FIXED} -Xmn8m -Xlog:gc* Churn 1000mb 1 2",
        "17:g1 21:g1 25:g1",
        r"Total: ([5-9]\d{7}|\d{9,}) ns",  # A stop of 50 ms or more.
        NO_HEAP,
        lacks_evidence="recording",
        slow_output=True,
    ),
    "slow-safepoint": Situation(
        "time_to_safepoint",
        "-Xmx64m SlowSafepoint",
        "17:serial 25:parallel",
        r"Reaching safepoint: \d{9,} ns",
        NO_HEAP,
        lacks_evidence="recording",
    ),
    "thread-dumps": Situation(
        "other_operation", f"{FIXED} Situations thread-dumps", "17:g1 25:serial", lacks_evidence="recording"
    ),
    "small-young": Situation(
        "young_too_small", f"{FIXED} -Xmn1m Turnover 0 0 700", f"17:parallel 25:serial {G1}", "Pause Young|GC pause"
    ),
    "low-pause-goal": Situation(
        "young_too_small",
        "-Xms512m -Xmx512m -XX:MaxGCPauseMillis=1 Churn 4000mb 1 16",
        G1,
        "Pause Young|GC pause",
        cures=False,
        is_slow=True,
    ),
    "large-young": Situation(
        "young_too_large",
        "-Xms5g -Xmx5g -Xmn2500m -XX:+AlwaysPreTouch Churn 9500mb 1 900",
        G1,
        r"Pause Young.* ([3-9]\d\d|\d{4,})\.\d+ms",
        is_slow=True,
    ),
    "long-fulls": Situation(
        "collector_unsuited", "-Xms700m -Xmx700m Turnover 250 80 5500", "17:serial 8:parallel", FULL, is_slow=True
    ),
    "late-marking": Situation(
        "late_marking",
        "-Xms400m -Xmx400m -XX:-G1UseAdaptiveIHOP -XX:InitiatingHeapOccupancyPercent=95 Turnover 60 60 4000",
        "17:g1 11:g1 25:g1",
        FULL,
        NO_HEAP,
        "recording",
        is_slow=True,
    ),
    "mixed-behind": Situation(
        "mixed_behind",
        "-Xms400m -Xmx400m -XX:+UnlockExperimentalVMOptions -XX:G1MixedGCLiveThresholdPercent=1 Turnover 100 80 4000",
        "17:g1 11:g1",
        FULL,
        NO_HEAP,
        "recording",
        is_slow=True,
    ),
    "futile-cycles": Situation(
        "futile_cycles",
        f"{FIXED} -Xmn64m -XX:-G1UseAdaptiveIHOP -XX:InitiatingHeapOccupancyPercent=10 Turnover 60 0 4000",
        "17:g1 25:g1",
        "Pause Remark",
        NO_HEAP,
        "recording",
        is_slow=True,
    ),
    "holes": Situation(
        "fragmentation",
        "-Xms250m -Xmx250m -Xmn20m -XX:+UseCMSInitiatingOccupancyOnly -XX:CMSInitiatingOccupancyFraction=50 "
        "Situations holes",
        "8:cms",
        r"\[CMS: ",
        NO_HEAP,
        "recording",
        is_slow=True,
    ),
    "deduplication": Situation(
        "string_deduplication",
        "-Xms1g -Xmx1g -XX:+UseStringDeduplication Situations many-strings",
        "11:g1",
        "String Dedup Fixup",
        NO_HEAP,
        "recording",
        more_log_tags=",gc+phases=debug",
        is_slow=True,
    ),
    "bursts": Situation(
        "allocation_stalls",
        "-Xms800m -Xmx800m Situations bursts",
        "17:zgc",
        "Allocation Stall",
        r"-Xmx\d",
        is_slow=True,
    ),
    "busy-collector": Situation(
        "young_too_small",
        "-Xms256m -Xmx256m -Xmn2m Situations deep-threads",
        "25:serial 17:parallel",
        "Pause Young",
        cures=False,
        is_slow=True,
    ),
    "healthy": Situation("", "-Xms512m -Xmx512m Churn 2000mb 1 2", f"17:parallel {G1} 25:serial 8:cms {CONCURRENT}"),
}
