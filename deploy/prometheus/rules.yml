# Recording and alerting rules for `gcmeter serve`. Change the thresholds to suit your services.
groups:
  - name: gcmeter
    rules:
      - record: process:gcmeter_cpu_seconds:rate5m
        expr: sum without (group, gc) (rate(gcmeter_cpu_seconds_total[5m]))
      - record: process:gcmeter_gc_cpu_seconds:rate5m
        expr: sum without (group, gc) (rate(gcmeter_cpu_seconds_total{gc="true"}[5m]))
      - record: process:gcmeter_gc_cpu_share:ratio_rate5m
        expr: process:gcmeter_gc_cpu_seconds:rate5m / (process:gcmeter_cpu_seconds:rate5m > 0)
      - record: process:gcmeter_stopped_seconds:rate5m
        expr: rate(gcmeter_stopped_seconds_total[5m])
      - record: process:gcmeter_gc_run_queue_wait_seconds:rate5m
        expr: sum without (group, gc) (rate(gcmeter_run_queue_wait_seconds_total[5m]))
      - record: process:gcmeter_cgroup_throttled_seconds:rate5m
        expr: rate(gcmeter_cgroup_throttled_seconds_total[5m])
      - record: process:gcmeter_pause_duration_seconds:p99_5m
        expr: histogram_quantile(0.99, rate(gcmeter_pause_duration_seconds_bucket[5m]))
      # Garbage comes and goes, so the lowest use is what counts. Where there is an old generation, it fills first.
      - record: process:gcmeter_heap_floor:ratio_min10m
        expr: >
          min_over_time(gcmeter_heap_old_used_bytes[10m]) / gcmeter_heap_old_max_bytes
          or min_over_time(gcmeter_heap_used_bytes[10m]) / gcmeter_heap_max_bytes

      # The share of an idle process means nothing.
      - alert: GcCpuShareHigh
        expr: process:gcmeter_gc_cpu_share:ratio_rate5m > 0.3 and process:gcmeter_gc_cpu_seconds:rate5m > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "GC takes {{ $value | humanizePercentage }} of the CPU time of {{ $labels.name }}"
      - alert: GcStoppedTimeHigh
        expr: process:gcmeter_stopped_seconds:rate5m > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.name }} is stopped for {{ $value | humanizePercentage }} of the time"
      - alert: GcLongStop
        expr: gcmeter_recent_max_stop_lower_bound_seconds > 1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.name }} was stopped for at least {{ $value | humanizeDuration }}"
      # A throttled thread waits in the run queue too. The cgroup's counter tells the two apart.
      - alert: GcThreadsThrottled
        expr: >
          process:gcmeter_gc_run_queue_wait_seconds:rate5m > 0.02
          and process:gcmeter_gc_run_queue_wait_seconds:rate5m > process:gcmeter_gc_cpu_seconds:rate5m / 2
          and process:gcmeter_cgroup_throttled_seconds:rate5m >= process:gcmeter_gc_run_queue_wait_seconds:rate5m / 4
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A CPU limit holds up the GC threads of {{ $labels.name }}"
      - alert: GcThreadsStarved
        expr: >
          process:gcmeter_gc_run_queue_wait_seconds:rate5m > 0.02
          and process:gcmeter_gc_run_queue_wait_seconds:rate5m > process:gcmeter_gc_cpu_seconds:rate5m
          unless process:gcmeter_cgroup_throttled_seconds:rate5m >= process:gcmeter_gc_run_queue_wait_seconds:rate5m / 4
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The GC threads of {{ $labels.name }} wait for a CPU longer than they run"
      # A collector that is not pressed may leave garbage for a long time.
      - alert: GcHeapPressure
        expr: process:gcmeter_heap_floor:ratio_min10m > 0.9 and process:gcmeter_gc_cpu_seconds:rate5m > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The heap of {{ $labels.name }} stays {{ $value | humanizePercentage }} full"
      # `gcmeter top` on that host has the evidence and the options.
      - alert: GcFinding
        expr: gcmeter_finding
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.name }} has the finding {{ $labels.code }}"
