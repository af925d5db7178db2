{{/* One server's pod, which is the same in a Deployment and a StatefulSet but for its address. */}}

{{- define "parlor.pod" -}}
{{- $port := int .Values.direct.port -}}
{{- $annotations := deepCopy .Values.podAnnotations -}}
{{- if .Values.metrics.annotations -}}
{{- $scrape := dict "prometheus.io/scrape" "true" "prometheus.io/port" (toString $port) "prometheus.io/path" "/metrics" -}}
{{- $annotations = merge $annotations $scrape -}}
{{- end -}}
{{- $security := deepCopy (.Values.podSecurityContext | default dict) -}}
{{- if lt $port 1024 -}}
{{- $lowPorts := dict "name" "net.ipv4.ip_unprivileged_port_start" "value" (toString $port) -}}
{{- $_ := set $security "sysctls" (append ($security.sysctls | default list) $lowPorts) -}}
{{- end -}}
metadata:
  labels:
    {{- merge (include "parlor.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 4 }}
  {{- with $annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  # A Service named parlor would otherwise set PARLOR_PORT to tcp://ADDRESS:PORT.
  enableServiceLinks: false
  automountServiceAccountToken: false
  # The server exits within 10 s of the SIGTERM that follows the drain.
  terminationGracePeriodSeconds: {{ add .Values.drainSeconds 10 }}
  securityContext:
    {{- toYaml $security | nindent 4 }}
  {{- with .Values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- range $key, $value := pick .Values "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
  {{- if $value }}
  {{- dict $key $value | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
  topologySpreadConstraints:
    {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
    - topologyKey: {{ . }}
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels:
          {{- include "parlor.selector" $ | nindent 10 }}
    {{- end }}
  containers:
    - name: server
      image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      # One number inside and outside, since behind a proxy the server names its own for UDP.
      ports:
        {{- range list "TCP" "UDP" }}
        - name: {{ lower . }}
          protocol: {{ . }}
          containerPort: {{ $port }}
          {{- if eq $.Values.direct.mode "hostPort" }}
          hostPort: {{ $port }}
          {{- end }}
        {{- end }}
      env:
        {{- include "parlor.variables" . | nindent 8 }}
      startupProbe:
        httpGet: {path: /healthz, port: tcp}
        periodSeconds: 2
        timeoutSeconds: 2
        failureThreshold: 60
      # Not /readyz: a restart does not bring the database back.
      livenessProbe:
        httpGet: {path: /healthz, port: tcp}
        periodSeconds: 10
        timeoutSeconds: 5
        failureThreshold: 3
      readinessProbe:
        httpGet: {path: /readyz, port: tcp}
        periodSeconds: 2
        timeoutSeconds: 2
        failureThreshold: 2
      {{- with int .Values.drainSeconds }}
      lifecycle:
        preStop:
          sleep: {seconds: {{ . }}}
      {{- end }}
      terminationMessagePolicy: FallbackToLogsOnError
      {{- with .Values.resources }}
      resources:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      # Secrets are whole folders, because a file that is mounted alone is never renewed.
      volumeMounts:
        - {name: data, mountPath: /var/lib/parlor}
        - {name: tmp, mountPath: /tmp}
        {{- if .Values.courses }}
        - {name: courses, mountPath: /var/lib/parlor/courses, readOnly: true}
        {{- end }}
        {{- if .Values.tls.secret }}
        - {name: tls, mountPath: /etc/parlor/tls, readOnly: true}
        {{- end }}
        {{- if .Values.database.certificateSecret }}
        - {name: database, mountPath: /etc/parlor/database, readOnly: true}
        {{- end }}
        {{- with .Values.extraVolumeMounts }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  volumes:
    - {name: data, emptyDir: {}}
    - {name: tmp, emptyDir: {}}
    {{- with .Values.courses }}
    - name: courses
      {{- toYaml . | nindent 6 }}
    {{- end }}
    {{- with .Values.tls.secret }}
    - {name: tls, secret: {secretName: {{ quote . }}}}
    {{- end }}
    {{- with .Values.database.certificateSecret }}
    - {name: database, secret: {secretName: {{ quote . }}}}
    {{- end }}
    {{- with .Values.extraVolumes }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end -}}

{{- define "parlor.variables" -}}
- name: PLACE
  valueFrom:
    fieldRef: {fieldPath: {{ include "parlor.place" . }}}
- name: PARLOR_OWN_URL
  value: {{ include "parlor.ownUrl" . | quote }}
- name: PARLOR_PUBLIC_URL
  value: {{ quote .Values.publicUrl }}
- name: PARLOR_PORT
  value: {{ int .Values.direct.port | quote }}
- name: PARLOR_DATA
  value: /var/lib/parlor
- name: PARLOR_DATABASE
  valueFrom:
    secretKeyRef: {name: {{ quote .Values.database.secret }}, key: {{ quote .Values.database.key }}}
{{- if .Values.tls.secret }}
- name: PARLOR_TLS_CERT
  value: /etc/parlor/tls/tls.crt
- name: PARLOR_TLS_KEY
  value: /etc/parlor/tls/tls.key
{{- end }}
{{- with .Values.proxies }}
- name: PARLOR_PROXIES
  value: {{ join "," . | quote }}
{{- end }}
{{- range $key, $value := .Values.settings }}
- name: PARLOR_{{ upper $key }}
  {{- /* Helm would write a million as 1e+06, and Kubernetes would expand $(NAME). */}}
  value: {{ ternary $value (toJson $value) (kindIs "string" $value) | replace "$" "$$" | quote }}
{{- end }}
{{- range $key, $source := .Values.secretSettings }}
- name: PARLOR_{{ upper $key }}
  valueFrom:
    secretKeyRef: {name: {{ quote $source.secret }}, key: {{ quote $source.key }}}
{{- end }}
{{- end -}}
