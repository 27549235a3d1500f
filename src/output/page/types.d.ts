// What the page reads of a profile. schema/profile.schema.json describes the fields.
declare const Dygraph: typeof import("dygraphs").default;
type Graph = InstanceType<typeof Dygraph>;
type GraphOptions = import("dygraphs").dygraphs.Options;

type Amount = number | null;
type Child = Node | string | null | false | undefined;

interface Spike {
  at_ns: number;
  max_ns: number;
  count: number;
  total_ns: number;
}
interface Timeline {
  pauses: Spike[];
  safepoints: Spike[];
  stalls: Spike[];
  heap: { at_ns: number; before_bytes: number; after_bytes: number; capacity_bytes: Amount }[];
  cpu_groups: string[];
  cpu: { at_ns: number; cpu_ns: number[] }[];
}
interface Workers {
  count: number;
  sum_ns: number;
  min_ns: number;
  max_ns: number;
  nested: boolean;
  each: { worker: number; duration_ns: number }[];
}
interface Step {
  name: string;
  depth: number;
  duration_ns: Amount;
  workers: Workers | null;
  usual_share: Amount;
}
interface Pause {
  gc_id: Amount;
  duration_ns: number;
  name: string | null;
  phases: Step[];
}
interface Stop {
  operation: string | null;
  start_ns: Amount;
  stopped_ns: number;
  reach_ns: Amount;
  cause: string;
  trigger: string | null;
  evidence: string[];
  remedy: string | null;
  run: Amount;
  pauses: Pause[];
}
interface Phase {
  path: string[];
  kind: string;
  count: number;
  total_ns: Amount;
  gross_ns: Amount;
  max_ns: Amount;
  p99_ns: Amount;
  other_ns: Amount;
  worker_ns: Amount;
  per_worker: { mean_ns: number; max_ns: number } | null;
}
interface Finding {
  code: string;
  title: string;
  evidence: string;
  remedy: string;
}
interface CpuGroup {
  name: string;
  gc: boolean;
  cpu_ns: number;
  run_queue_ns: Amount;
  threads: Amount;
}
interface Run {
  subject: { options: string[] | null };
  sources: { kind: string; file?: string }[];
  start_time: string | null;
  wall_ns: Amount;
  cpus: Amount;
  peak_rss_bytes: Amount;
  cpu: { process_ns: number; gc_ns: Amount; bound: string | null; groups: CpuGroup[] } | null;
  pauses: {
    count: Amount;
    total_ns: Amount;
    max_ns: Amount;
    p50_ns: Amount;
    p99_ns: Amount;
    bound: string;
    totals_bound?: string;
  } | null;
  safepoints: { count: number; stopped_ns: Amount; reach_ns: Amount; bound?: string; totals_bound?: string } | null;
  stalls: { count: Amount; total_ns: number; max_ns: Amount; bound?: string } | null;
  heap: { after_mean_bytes: number; after_max_bytes: number; allocated_bytes_per_second: Amount } | null;
  quota: { cpus: number } | null;
  utilisation: { window_ns: number; minimum: number }[];
  triggers: { name: string; count: number }[];
  pause_histogram: { from_ns: number; to_ns: number; count: number }[];
  phases: Phase[];
  worst_stops: Stop[];
  findings: Finding[];
  warnings: { code: string; message: string }[];
  timeline?: Timeline | null;
}
interface Words {
  title: string;
  all_clear: string;
  number: number;
}
interface ReportData {
  groups: [string, string][];
  causes: [string, string][];
  run_count: number;
  /** For the top level, and then for each of `profile.runs`. */
  words: Words[];
  profile: Run & { runs: Run[] };
}
interface Labels {
  groups: Map<string, string>;
  causes: Map<string, string>;
}
interface Configuration {
  label: string;
  series: string;
  heap_bytes: Amount;
  failure: { reason: string; last_output: string } | null;
  metrics: Record<string, { mean: number; low: Amount; high: Amount; shown_worse: boolean; values: number[] } | null>;
  overhead: Record<string, { factor: number; low: Amount; high: Amount } | null>;
}
interface ComparisonData {
  plan: string;
  commands: { label: string; text: string }[];
  configurations: Configuration[];
  metrics: Record<string, { title: string; unit: string; winner: Amount; verdict: string }>;
  overhead: Record<string, { text: string }>;
  overhead_text: string;
  notes: string[];
}
