// What the pages are given, beyond the profile itself, which profile.d.ts declares.
declare const Dygraph: typeof import("dygraphs").default;
type Graph = InstanceType<typeof Dygraph>;
type GraphOptions = import("dygraphs").dygraphs.Options;

type Amount = number | null;
type Child = Node | string | null | false | undefined;

interface Words {
  title: string;
  number: number;
}
interface ReportData {
  groups: [string, string][];
  causes: [string, string][];
  reasons: [string, string][];
  work: [string, string][];
  run_count: number;
  /** For the top level, and then for each of `profile.runs`. */
  words: Words[];
  profile: ProfileDocument;
}
interface Labels {
  groups: Map<string, string>;
  causes: Map<string, string>;
  reasons: Map<string, string>;
  work: Map<string, string>;
  findings: Map<string, string>;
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
  paste: string;
  verdict: string;
  recommendation: object | null;
  commands: { label: string; text: string }[];
  configurations: Configuration[];
  metrics: Record<string, { title: string; unit: string; winner: Amount; verdict: string }>;
  overhead: Record<string, { text: string }>;
  overhead_text: string;
  notes: string[];
}
interface SheetChart {
  title: string;
  across: string;
  up: string;
  log: boolean;
  axes: string;
  series: { name: string; points: { x: number; y: number; marked: boolean; label: string; failed: boolean }[] }[];
}
interface SheetData {
  command: string;
  verdict: string[];
  paste: string;
  manifest: string;
  tables: { rows: string[][]; sentences: string[] }[];
  charts: SheetChart[];
  notes: string[];
}
