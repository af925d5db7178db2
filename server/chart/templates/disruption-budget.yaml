{{- /* Keeps servers there to take over the rooms of those that are evicted. */ -}}
{{- if .Values.disruptionBudget.enabled -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "parlor.name" . }}
  labels:
    {{- include "parlor.labels" . | nindent 4 }}
spec:
  maxUnavailable: {{ toJson .Values.disruptionBudget.maxUnavailable }}
  # With the database away no pod is ready, which must not stop a node from being drained.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "parlor.selector" . | nindent 6 }}
{{- end }}
