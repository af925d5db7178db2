# A load balancer for each pod, on a port that a user who is not root must be allowed.
tls: {secret: wildcard}
direct:
  mode: service
  domain: games.example
  port: 443
  loadBalancerClass: games.example/balancer
  annotations: {games.example/name: "{host} is {index}"}
service: {loadBalancerClass: games.example/balancer}
autoscaling: {enabled: true, maxReplicas: 3}
