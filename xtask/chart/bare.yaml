# IPv6 nodes, with all that can be switched off switched off.
publicUrl: https://[2001:db8::1]:8443
direct: {ipv6: true}
service: {type: NodePort, udp: false}
replicas: 1
drainSeconds: 0
disruptionBudget: {enabled: false}
metrics: {annotations: false}
resources: null
