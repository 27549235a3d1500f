# Build an image with deploy/Dockerfile, push it, and put its name below.
# The namespace must allow hostPID, which the Pod Security level "baseline" does not.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: gcmeter
  labels: {app.kubernetes.io/name: gcmeter}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: gcmeter}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gcmeter}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9746"}
    spec:
      hostPID: true
      automountServiceAccountToken: false
      nodeSelector: {kubernetes.io/os: linux}
      tolerations: [{operator: Exists}]
      volumes: [{name: stops, hostPath: {path: /var/lib/gcmeter, type: DirectoryOrCreate}}]
      containers:
        - name: gcmeter
          image: gcmeter:0.2.0
          args: [serve, --listen, ":9746", --record, /var/lib/gcmeter, --max-size, 1g]
          volumeMounts: [{name: stops, mountPath: /var/lib/gcmeter}]
          ports: [{name: metrics, containerPort: 9746}]
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 20m, memory: 24Mi}
            limits: {memory: 128Mi}
          securityContext:
            # Kubernetes gives added capabilities only to uid 0.
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            seccompProfile: {type: RuntimeDefault}
            # Without these two it has CPU figures for every JVM, and no pauses or heap for other users'.
            capabilities:
              drop: [ALL]
              add: [SYS_PTRACE, DAC_READ_SEARCH]
