{{- /* Runs the servers: a Deployment on nodes' ports, or a StatefulSet whose pods have Services. */ -}}
{{- include "parlor.check" . -}}
apiVersion: apps/v1
kind: {{ include "parlor.kind" . }}
metadata:
  name: {{ include "parlor.name" . }}
  labels:
    {{- include "parlor.labels" . | nindent 4 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ int .Values.replicas }}
  {{- end }}
  # Load balancers find a new pod before the next old one goes.
  minReadySeconds: {{ int .Values.drainSeconds }}
  {{- if eq .Values.direct.mode "hostPort" }}
  # An old pod goes first, since a new one may have no other node with the port free.
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  {{- else }}
  serviceName: {{ include "parlor.name" . }}
  podManagementPolicy: Parallel
  {{- end }}
  selector:
    matchLabels:
      {{- include "parlor.selector" . | nindent 6 }}
  template:
    {{- include "parlor.pod" . | nindent 4 }}
