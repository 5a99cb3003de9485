{{- if .Values.tls.certManager.enabled -}}
{{- $issuer := .Values.tls.certManager.issuerRef -}}
{{- $service := printf "%s.%s" (include "nodebounds.fullname" .) .Release.Namespace -}}
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "nodebounds.metadata" (dict "root" .) }}
spec:
  secretName: {{ include "nodebounds.tlsSecretName" . | quote }}
  issuerRef:
    name: {{ required "tls.certManager.enabled needs tls.certManager.issuerRef.name." $issuer.name | quote }}
    kind: {{ quote $issuer.kind }}
    group: {{ quote $issuer.group }}
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Always
  dnsNames:
    {{- $inCluster := list $service (printf "%s.svc" $service) (printf "%s.svc.cluster.local" $service) }}
    {{- .Values.tls.certManager.dnsNames | default $inCluster | toYaml | nindent 4 }}
{{- end }}
