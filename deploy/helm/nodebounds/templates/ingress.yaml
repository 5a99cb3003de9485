{{- if .Values.ingress.enabled -}}
{{- $host := required "ingress.enabled needs ingress.host." .Values.ingress.host -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "nodebounds.metadata" (dict "root" . "annotations" .Values.ingress.annotations) }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecretName }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /v1
            pathType: Prefix
            backend:
              service:
                name: {{ include "nodebounds.fullname" . }}
                port:
                  name: {{ include "nodebounds.scheme" . }}
{{- end }}
