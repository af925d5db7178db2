{{/* The names, labels and addresses that the templates share. */}}

{{/* Short enough for a StatefulSet, whose pods have it in a label with a hash. */}}
{{- define "parlor.name" -}}
{{- $name := ternary .Release.Name (printf "%s-parlor" .Release.Name) (contains "parlor" .Release.Name) -}}
{{- $name | trunc 52 | trimSuffix "-" -}}
{{- end -}}

{{- define "parlor.selector" -}}
app.kubernetes.io/name: parlor
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "parlor.labels" -}}
{{ include "parlor.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end -}}

{{- define "parlor.kind" -}}
{{- ternary "Deployment" "StatefulSet" (eq .Values.direct.mode "hostPort") -}}
{{- end -}}

{{- define "parlor.mostPods" -}}
{{- ternary .Values.autoscaling.maxReplicas .Values.replicas .Values.autoscaling.enabled | int -}}
{{- end -}}

{{- define "parlor.publicHost" -}}
{{- regexReplaceAll ":[0-9]+$" (urlParse .Values.publicUrl).host "" | lower -}}
{{- end -}}

{{- define "parlor.publicPort" -}}
{{- $url := urlParse .Values.publicUrl -}}
{{- regexFind ":[0-9]+$" $url.host | trimPrefix ":" | default (ternary 443 80 (eq $url.scheme "https")) -}}
{{- end -}}

{{/* The field of a pod that tells it from the others. It becomes $(PLACE). */}}
{{- define "parlor.place" -}}
{{- if eq .Values.direct.mode "service" -}}
metadata.name
{{- else if .Values.direct.domain -}}
spec.nodeName
{{- else -}}
status.hostIP
{{- end -}}
{{- end -}}

{{- define "parlor.ownUrl" -}}
{{- with .Values.direct -}}
{{- if .domain -}}
https://$(PLACE).{{ .domain }}:{{ int .port }}
{{- else if .ipv6 -}}
https://[$(PLACE)]:{{ int .port }}
{{- else -}}
https://$(PLACE):{{ int .port }}
{{- end -}}
{{- end -}}
{{- end -}}
