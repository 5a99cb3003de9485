image: {repository: registry.example.com/nodebounds, tag: pinned, digest: "", pullPolicy: Always}
imagePullSecrets: [{name: registry-login}]
replicaCount: 3
auth:
  token: {secretName: gate-tokens, key: bearer-tokens}
  hmacKey: {secretName: gate-signing, key: signing-key}
  anonymous: false
tls:
  enabled: true
  secretName: ""
  certManager:
    enabled: true
    issuerRef: {name: internal-issuer, kind: ClusterIssuer, group: cert-manager.io}
    dnsNames: [gate.internal.example.com]
policy:
  rules: {desired-resent: "off"}
  floors: [{cluster: "prod*", nodes: 3}]
runTask: {hosts: [tfe.example.com]}
caBundle: {configMapName: company-authorities, key: bundle.pem}
live: {enabled: true, role: platform/describe-groups}
shutdown: {delaySeconds: 7, drainSeconds: 40}
serviceAccount:
  create: true
  name: gate-account
  annotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::123456789012:role/gate"}
service: {type: NodePort, port: 9443, annotations: {note: on-the-service}}
ingress:
  enabled: true
  className: public-nginx
  host: gate.example.com
  tlsSecretName: public-certificate
  annotations: {note: on-the-ingress}
podDisruptionBudget: {enabled: true, maxUnavailable: 2}
autoscaling: {enabled: true, minReplicas: 3, maxReplicas: 6, targetCPUUtilizationPercentage: 60}
serviceMonitor:
  enabled: true
  interval: 45s
  labels: {release: company-prometheus}
  tlsConfig: {serverName: scraped.example.com}
resources: {requests: {cpu: 250m, memory: 256Mi}, limits: {memory: 2Gi}}
extraArgs: [--fail-on=warning]
extraEnv: [{name: HTTPS_PROXY, value: "http://proxy.example.com:3128"}]
fullnameOverride: plan-gate
podAnnotations: {note: on-the-pod}
podLabels: {team: platform-team}
priorityClassName: gate-priority
nodeSelector: {pool: system-pool}
tolerations: [{key: system-only, operator: Exists}]
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms: [{matchExpressions: [{key: has-egress, operator: Exists}]}]
topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: example.com/rack, whenUnsatisfiable: DoNotSchedule}
