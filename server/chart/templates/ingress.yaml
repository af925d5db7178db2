{{- /* Serves publicUrl through an Ingress controller, which carries TCP alone. */ -}}
{{- if .Values.ingress.enabled -}}
{{- $host := include "parlor.publicHost" . -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "parlor.name" . }}
  labels:
    {{- include "parlor.labels" . | nindent 4 }}
  {{- with .Values.ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret | default .Values.tls.secret }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: {{ (urlParse .Values.publicUrl).path | trimSuffix "/" | default "/" | quote }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "parlor.name" . }}
                port: {name: tcp}
{{- end }}
