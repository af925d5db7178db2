{{- /* The public address, at which any ready pod serves pages and refers players to their room. */ -}}
{{- $type := .Values.service.type | default (ternary "ClusterIP" "LoadBalancer" .Values.ingress.enabled) -}}
{{- $port := int .Values.service.port | default (ternary 80 (include "parlor.publicPort" .) .Values.ingress.enabled) -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "parlor.name" . }}
  labels:
    {{- include "parlor.labels" . | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ $type }}
  {{- if ne $type "ClusterIP" }}
  # Keeps players' addresses, which the server's limits and bans go by.
  externalTrafficPolicy: Local
  {{- end }}
  {{- if and (eq $type "LoadBalancer") .Values.service.loadBalancerClass }}
  loadBalancerClass: {{ quote .Values.service.loadBalancerClass }}
  {{- end }}
  selector:
    {{- include "parlor.selector" . | nindent 4 }}
  ports:
    - {name: tcp, protocol: TCP, port: {{ $port }}, targetPort: tcp}
    {{- if .Values.service.udp }}
    - {name: udp, protocol: UDP, port: {{ $port }}, targetPort: udp}
    {{- end }}
