{{/* Names all the values that are missing or at odds. values.schema.json checks each one's form. */}}

{{- define "parlor.check" -}}
{{- $wrong := list -}}
{{- with .Values -}}

{{- if not .image.repository -}}
{{- $wrong = append $wrong "set image.repository to where you pushed the image that server/Containerfile builds" -}}
{{- end -}}
{{- if not .publicUrl -}}
{{- $wrong = append $wrong "set publicUrl to what players open, such as https://play.games.example" -}}
{{- end -}}
{{- if not .database.secret -}}
{{- $wrong = append $wrong "set database.secret to the name of a Secret that holds the postgres:// URL" -}}
{{- end -}}
{{- if and (eq .direct.mode "service") (not .direct.domain) -}}
{{- $wrong = append $wrong "set direct.domain, since a pod cannot learn the address of its load balancer" -}}
{{- end -}}

{{- if .ingress.enabled -}}
{{- if not .proxies -}}
{{- $wrong = append $wrong "set proxies to the Ingress controller's addresses, or all players count as one address" -}}
{{- end -}}
{{- if regexMatch "^([0-9.]+|\\[.*)$" (include "parlor.publicHost" $) -}}
{{- $wrong = append $wrong "an Ingress needs a name in publicUrl, and not an IP address" -}}
{{- end -}}
{{- end -}}

{{- if .autoscaling.enabled -}}
{{- if gt (int .autoscaling.minReplicas) (int .autoscaling.maxReplicas) -}}
{{- $wrong = append $wrong "autoscaling.minReplicas is above autoscaling.maxReplicas" -}}
{{- end -}}
{{- if not (or .autoscaling.cpuPercent .autoscaling.playersPerPod) -}}
{{- $wrong = append $wrong "set autoscaling.cpuPercent or autoscaling.playersPerPod" -}}
{{- end -}}
{{- if and .autoscaling.cpuPercent (not (dig "requests" "cpu" "" (.resources | default dict))) -}}
{{- $wrong = append $wrong "set resources.requests.cpu, of which autoscaling.cpuPercent is a share" -}}
{{- end -}}
{{- end -}}

{{- range $key, $_ := .secretSettings -}}
{{- if hasKey $.Values.settings $key -}}
{{- $wrong = append $wrong (printf "%s is in both settings and secretSettings" $key) -}}
{{- end -}}
{{- end -}}

{{- end -}}
{{- if $wrong -}}
{{- fail (printf "\n- %s" (join "\n- " $wrong)) -}}
{{- end -}}
{{- end -}}
