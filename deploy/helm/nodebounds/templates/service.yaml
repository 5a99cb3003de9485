{{- $scheme := include "nodebounds.scheme" . -}}
apiVersion: v1
kind: Service
{{ include "nodebounds.metadata" (dict "root" . "annotations" .Values.service.annotations) }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "nodebounds.selectorLabels" . | nindent 4 }}
  ports:
    - name: {{ $scheme }}
      appProtocol: {{ $scheme }}
      port: {{ include "nodebounds.servicePort" . }}
      targetPort: {{ $scheme }}
