{{- /* A load balancer for each pod that there may be, so that its name works before it starts. */ -}}
{{- if eq .Values.direct.mode "service" }}
{{- $direct := .Values.direct }}
{{- range $index := until (include "parlor.mostPods" . | int) }}
{{- $pod := printf "%s-%d" (include "parlor.name" $) $index }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $pod }}
  labels:
    {{- include "parlor.labels" $ | nindent 4 }}
  {{- with $direct.annotations }}
  annotations:
    {{- range $key, $value := . }}
    {{ quote $key }}: {{ $value | replace "{host}" (printf "%s.%s" $pod $direct.domain) | replace "{index}" (toString $index) | quote }}
    {{- end }}
  {{- end }}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  # A pod that is draining or unready still has players, who must hear where their room has gone.
  publishNotReadyAddresses: true
  {{- with $direct.loadBalancerClass }}
  loadBalancerClass: {{ quote . }}
  {{- end }}
  selector:
    {{- include "parlor.selector" $ | nindent 4 }}
    statefulset.kubernetes.io/pod-name: {{ $pod }}
  ports:
    - {name: tcp, protocol: TCP, port: {{ int $direct.port }}, targetPort: tcp}
    - {name: udp, protocol: UDP, port: {{ int $direct.port }}, targetPort: udp}
{{- end }}
{{- end }}
