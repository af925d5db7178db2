# The chart's values and their defaults. docs/kubernetes.md says how to choose them.

image:
  # Required: where you pushed the image that server/Containerfile builds.
  repository: ""
  # The chart's appVersion, if blank.
  tag: ""
  pullPolicy: IfNotPresent
  # The names of Secrets.
  pullSecrets: []

# Required: what links start with. It leads to `service`, or to `ingress`.
publicUrl: ""

database:
  # Required: the Secret that holds the postgres:// URL, under `key`.
  secret: ""
  key: url
  # A Secret to mount at /etc/parlor/database, for the URL's sslrootcert.
  certificateSecret: ""

tls:
  # A kubernetes.io/tls Secret that covers each pod's own name, and without an Ingress the public
  # one too. Without it, a browser that has no WebTransport cannot reach a room.
  secret: ""

# How players reach the one pod that has their room.
direct:
  # hostPort: a Deployment with one pod a node, at NODE.DOMAIN or else at the node's address.
  # service: a StatefulSet with a load balancer for each pod, at POD.DOMAIN.
  mode: hostPort
  domain: ""
  # For TCP and UDP, inside the pod and outside.
  port: 8787
  # Whether a node's first address is IPv6. It matters only with no domain.
  ipv6: false
  # For each pod's Service. {host} in a value becomes the pod's name under the domain, and {index}
  # its number.
  annotations: {}
  loadBalancerClass: ""

# What publicUrl leads to. Any pod answers.
service:
  # LoadBalancer if blank, or ClusterIP with an Ingress.
  type: ""
  # 0 is publicUrl's, or 80 with an Ingress, since some controllers take 443 to mean HTTPS.
  port: 0
  # Switch it off for a load balancer that cannot mix TCP and UDP.
  udp: true
  annotations: {}
  loadBalancerClass: ""

# Its host and path are publicUrl's.
ingress:
  enabled: false
  className: ""
  # tls.secret, if blank.
  tlsSecret: ""
  annotations: {}

# The addresses or networks whose X-Forwarded headers are believed. An Ingress needs its own here.
proxies: []

# More of the server's settings by their keys, such as `max_rooms: 2000`.
settings: {}
# The same from Secrets, such as `admin_token: {secret: parlor-admin, key: token}`.
secretSettings: {}

# Unless autoscaling is enabled.
replicas: 2

autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 6
  # Of resources.requests.cpu. 0 leaves CPU out.
  cpuPercent: 70
  # The mean of parlor_players, which needs an adapter for custom metrics. 0 leaves it out.
  playersPerPod: 0
  # A pod that goes interrupts its rooms, so they go seldom and one at a time.
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - {type: Pods, value: 1, periodSeconds: 120}

disruptionBudget:
  enabled: true
  maxUnavailable: 1

# How long a pod that is told to go serves on, while load balancers stop sending to it.
drainSeconds: 15

metrics:
  # The prometheus.io annotations, on each pod.
  annotations: true
  # Needs the Prometheus Operator.
  podMonitor:
    enabled: false
    interval: 15s
    labels: {}

# The server has a thread for each whole core of the limit, or with no limit for each of the node's.
resources:
  requests: {cpu: 1, memory: 256Mi}
  limits: {cpu: 2, memory: 1Gi}

# The source of a volume with golf courses, such as `configMap: {name: courses}`.
courses: {}
extraVolumes: []
extraVolumeMounts: []

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
