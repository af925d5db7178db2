# Pods named after their nodes, behind an Ingress, with nearly every option on.
publicUrl: https://Play.games.example:8443/parlor/
image: {tag: "1.2", pullSecrets: [registry]}
database: {key: uri, certificateSecret: database-authority}
tls: {secret: wildcard}
direct: {domain: games.example}
ingress: {enabled: true, className: nginx, annotations: {games.example/note: front}}
proxies: [10.0.0.0/8, "fd00::/8"]
settings:
  lease: 20
  max_rooms: 2000
  seed: 1000000
  sign_in_provider: github
  sign_in_client_id: a$(PLACE)
  sign_in_guests: /etc/parlor/guests/guests.txt
secretSettings:
  admin_token: {secret: parlor-admin, key: token}
  sign_in_client_secret: {secret: parlor-admin, key: github}
autoscaling: {enabled: true, playersPerPod: 500}
disruptionBudget: {maxUnavailable: 25%}
metrics:
  podMonitor: {enabled: true, labels: {release: prometheus}}
courses: {configMap: {name: courses}}
extraVolumes: [{name: guests, configMap: {name: guests}}]
extraVolumeMounts: [{name: guests, mountPath: /etc/parlor/guests}]
podAnnotations: {games.example/note: pod}
podLabels: {team: games}
nodeSelector: {pool: games}
tolerations: [{key: games, operator: Exists}]
affinity:
  nodeAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 1
        preference: {matchExpressions: [{key: fast, operator: Exists}]}
