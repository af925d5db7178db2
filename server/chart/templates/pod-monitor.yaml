{{- /* Has the Prometheus Operator scrape each pod. */ -}}
{{- if .Values.metrics.podMonitor.enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "parlor.name" . }}
  labels:
    {{- merge (include "parlor.labels" . | fromYaml) .Values.metrics.podMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "parlor.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: tcp
      path: /metrics
      interval: {{ quote .Values.metrics.podMonitor.interval }}
{{- end }}
