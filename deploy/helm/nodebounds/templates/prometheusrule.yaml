{{- /* `helm upgrade --reuse-values` leaves a newer value unset. */ -}}
{{- if (.Values.prometheusRule).enabled -}}
{{- $release := printf "${0}{namespace=%q,service=%q}" .Release.Namespace (include "nodebounds.fullname" .) -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "nodebounds.metadata" (dict "root" . "labels" .Values.prometheusRule.labels) }}
spec:
  {{- regexReplaceAll "nodebounds_\\w+" (.Files.Get "alerts.yaml") $release | fromYaml | toYaml | nindent 2 }}
{{- end }}
