{{- define "fairlead.doctorRules" -}}
{{ include "fairlead.observerRules" $ }}
- apiGroups: [""]
  resources: [events, namespaces, nodes, pods]
  verbs: [list]
{{- end -}}
# `helm test` runs `fairlead doctor`.
{{ include "fairlead.hookAccount" (list $ "test" "test" (include "fairlead.doctorRules" $)) }}
---
apiVersion: v1
kind: Pod
metadata:
  name: fairlead-test
  namespace: {{ .Release.Namespace | quote }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-weight: "1"
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  serviceAccountName: fairlead-test
  restartPolicy: Never
  {{- include "fairlead.placement" (list $ .Values.operator) | indent 2 }}
  containers:
    - name: doctor
      image: {{ include "fairlead.image" (list $ "job-agent") | quote }}
      imagePullPolicy: {{ include "fairlead.pullPolicy" $ }}
      command: [{{ include "fairlead.commandLine" $ }}, doctor, --skip-rights]
      securityContext: {{- include "fairlead.restricted" $ | nindent 8 }}
