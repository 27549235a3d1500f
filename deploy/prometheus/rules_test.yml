# promtool test rules rules_test.yml
rule_files: [rules.yml]
tests:
  - name: A high share fires only for a process that is busy
    interval: 1m
    input_series:
      - {series: 'gcmeter_cpu_seconds_total{name="thrashes",group="vm",gc="true"}', values: 0+6x20}
      - {series: 'gcmeter_cpu_seconds_total{name="thrashes",group="gc_workers",gc="true"}', values: 0+39x20}
      - {series: 'gcmeter_cpu_seconds_total{name="thrashes",group="application",gc="false"}', values: 0+15x20}
      - {series: 'gcmeter_cpu_seconds_total{name="idle",group="vm",gc="true"}', values: 0+0.1x20}
      - {series: 'gcmeter_cpu_seconds_total{name="idle",group="application",gc="false"}', values: 0+0.01x20}
      - {series: 'gcmeter_cpu_seconds_total{name="healthy",group="vm",gc="true"}', values: 0+12x20}
      - {series: 'gcmeter_cpu_seconds_total{name="healthy",group="application",gc="false"}', values: 0+240x20}
    alert_rule_test:
      - {eval_time: 5m, alertname: GcCpuShareHigh}
      - eval_time: 20m
        alertname: GcCpuShareHigh
        exp_alerts:
          - exp_labels: {name: thrashes, severity: warning}
            exp_annotations: {summary: GC takes 75% of the CPU time of thrashes}

  - name: Stops
    interval: 1m
    input_series:
      - {series: 'gcmeter_stopped_seconds_total{name="stops"}', values: 0+15x20}
      - {series: 'gcmeter_stopped_seconds_total{name="restarts"}', values: 900+1x9 0+1x10}
      - {series: 'gcmeter_recent_max_stop_lower_bound_seconds{name="stops"}', values: 0.2 2.4 0.2}
    alert_rule_test:
      - eval_time: 14m
        alertname: GcStoppedTimeHigh
        exp_alerts:
          - exp_labels: {name: stops, severity: warning}
            exp_annotations: {summary: stops is stopped for 25% of the time}
      - eval_time: 1m
        alertname: GcLongStop
        exp_alerts:
          - exp_labels: {name: stops, severity: warning}
            exp_annotations: {summary: stops was stopped for at least 2.4s}
      - {eval_time: 2m, alertname: GcLongStop}

  - name: Starvation and throttling are told apart
    interval: 1m
    input_series:
      - {series: 'gcmeter_cpu_seconds_total{name="starved",group="vm",gc="true"}', values: 0+3x20}
      - {series: 'gcmeter_run_queue_wait_seconds_total{name="starved",group="vm",gc="true"}', values: 0+9x20}
      - {series: 'gcmeter_cgroup_throttled_seconds_total{name="starved"}', values: 0x20}
      - {series: 'gcmeter_cpu_seconds_total{name="throttled",group="vm",gc="true"}', values: 0+3x20}
      - {series: 'gcmeter_run_queue_wait_seconds_total{name="throttled",group="vm",gc="true"}', values: 0+9x20}
      - {series: 'gcmeter_cgroup_throttled_seconds_total{name="throttled"}', values: 0+20x20}
      - {series: 'gcmeter_cpu_seconds_total{name="healthy",group="vm",gc="true"}', values: 0+12x20}
      - {series: 'gcmeter_run_queue_wait_seconds_total{name="healthy",group="vm",gc="true"}', values: 0+2x20}
    alert_rule_test:
      - eval_time: 20m
        alertname: GcThreadsStarved
        exp_alerts:
          - exp_labels: {name: starved, severity: warning}
            exp_annotations: {summary: The GC threads of starved wait for a CPU longer than they run}
      - eval_time: 20m
        alertname: GcThreadsThrottled
        exp_alerts:
          - exp_labels: {name: throttled, severity: warning}
            exp_annotations: {summary: A CPU limit holds up the GC threads of throttled}

  - name: Heap pressure is a floor that stays high
    interval: 1m
    input_series:
      - {series: 'gcmeter_cpu_seconds_total{name="old",group="vm",gc="true"}', values: 0+30x20}
      - {series: 'gcmeter_heap_old_used_bytes{name="old"}', values: 95x20}
      - {series: 'gcmeter_heap_old_max_bytes{name="old"}', values: 100x20}
      - {series: 'gcmeter_heap_used_bytes{name="old"}', values: 100x20}
      - {series: 'gcmeter_heap_max_bytes{name="old"}', values: 150x20}
      - {series: 'gcmeter_cpu_seconds_total{name="whole",group="vm",gc="true"}', values: 0+30x20}
      - {series: 'gcmeter_heap_used_bytes{name="whole"}', values: 92x20}
      - {series: 'gcmeter_heap_max_bytes{name="whole"}', values: 100x20}
      - {series: 'gcmeter_cpu_seconds_total{name="sawtooth",group="vm",gc="true"}', values: 0+30x20}
      - {series: 'gcmeter_heap_used_bytes{name="sawtooth"}', values: 39+10x6 39+10x6 39+10x6}
      - {series: 'gcmeter_heap_max_bytes{name="sawtooth"}', values: 100x20}
    alert_rule_test:
      - eval_time: 20m
        alertname: GcHeapPressure
        exp_alerts:
          - exp_labels: {name: old, severity: warning}
            exp_annotations: {summary: The heap of old stays 95% full}
          - exp_labels: {name: whole, severity: warning}
            exp_annotations: {summary: The heap of whole stays 92% full}

  - name: A finding fires only if it lasts
    interval: 1m
    input_series:
      - {series: 'gcmeter_finding{name="lasts",code="humongous"}', values: 1+0x20}
      - {series: 'gcmeter_finding{name="passes",code="humongous"}', values: 1+0x10 stale}
    alert_rule_test:
      - eval_time: 18m
        alertname: GcFinding
        exp_alerts:
          - exp_labels: {name: lasts, code: humongous, severity: info}
            exp_annotations: {summary: lasts has the finding humongous}
