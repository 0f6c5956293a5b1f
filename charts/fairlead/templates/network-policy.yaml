{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fairlead
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [fairlead]}
      - {key: app.kubernetes.io/component, operator: NotIn, values: [login]}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: live}]
      {{- with .Values.networkPolicy.apiServerFrom }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    - ports: [{port: http}]
      {{- with .Values.networkPolicy.metricsFrom }}
      from: {{- toYaml . | nindent 8 }}
        # The operator asks the device plugins what jobs use.
        - podSelector:
            matchLabels: {{- include "fairlead.selector" "operator" | nindent 14 }}
      {{- end }}
{{- end }}
