{{- define "nodebounds.fullname" -}}
{{- $name := ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) (contains .Chart.Name .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "nodebounds.selectorLabels" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "nodebounds.labels" -}}
{{ include "nodebounds.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end -}}

{{- /* Takes the root context, and optionally a name, labels and annotations. */ -}}
{{- define "nodebounds.metadata" -}}
metadata:
  name: {{ .name | default (include "nodebounds.fullname" .root) }}
  namespace: {{ .root.Release.Namespace | quote }}
  labels:
    {{- merge (include "nodebounds.labels" .root | fromYaml) (.labels | default dict) | toYaml | nindent 4 }}
  {{- with .annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end -}}

{{- define "nodebounds.image" -}}
{{- $repository := required "Set image.repository to where you pushed the image." .Values.image.repository -}}
{{- if .Values.image.digest -}}
{{ $repository }}@{{ .Values.image.digest }}
{{- else -}}
{{ $repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end -}}
{{- end -}}

{{- define "nodebounds.serviceAccountName" -}}
{{- $fallback := ternary (include "nodebounds.fullname" .) "default" .Values.serviceAccount.create -}}
{{- .Values.serviceAccount.name | default $fallback -}}
{{- end -}}

{{- /* Also the name of the port. */ -}}
{{- define "nodebounds.scheme" -}}
{{- ternary "https" "http" .Values.tls.enabled -}}
{{- end -}}

{{- define "nodebounds.servicePort" -}}
{{- .Values.service.port | default (ternary 443 80 .Values.tls.enabled) -}}
{{- end -}}

{{- /* Empty when the pods need no certificate, or make their own. */ -}}
{{- define "nodebounds.tlsSecretName" -}}
{{- if .Values.tls.secretName -}}
{{ .Values.tls.secretName }}
{{- else if .Values.tls.certManager.enabled -}}
{{ include "nodebounds.fullname" . }}-tls
{{- end -}}
{{- end -}}

{{- /* What the schema cannot say in plain words. */ -}}
{{- define "nodebounds.validate" -}}
{{- with .Values -}}
{{- if not (or .auth.token.secretName .auth.hmacKey.secretName .auth.anonymous) -}}
{{- fail "No one could get in. Set auth.token.secretName, auth.hmacKey.secretName or auth.anonymous." -}}
{{- end -}}
{{- if and .auth.token.secretName .auth.anonymous -}}
{{- fail "Set auth.token.secretName or auth.anonymous, not both." -}}
{{- end -}}
{{- if and (not .tls.enabled) (or .tls.secretName .tls.certManager.enabled) -}}
{{- fail "tls.secretName and tls.certManager need tls.enabled. The Ingress has its own ingress.tlsSecretName." -}}
{{- end -}}
{{- if and (.prometheusRule).enabled (not .serviceMonitor.enabled) -}}
{{- fail "prometheusRule.enabled needs serviceMonitor.enabled." -}}
{{- end -}}
{{- if and .live.role (not .live.enabled) -}}
{{- fail "live.role needs live.enabled." -}}
{{- end -}}
{{- if and .serviceAccount.annotations (not .serviceAccount.create) -}}
{{- fail "serviceAccount.annotations needs serviceAccount.create." -}}
{{- end -}}
{{- end -}}
{{- end -}}
