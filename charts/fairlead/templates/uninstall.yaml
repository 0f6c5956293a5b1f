{{- define "fairlead.uninstallRules" -}}
- apiGroups: [fairlead.dev]
  resources: [batchjobs]
  verbs: [list, patch, act-for-others]
- apiGroups: [apps]
  resources: [deployments]
  verbs: [list]
- apiGroups: [""]
  resources: [pods]
  verbs: [list, patch]
- apiGroups: [""]
  resources: [nodes]
  verbs: [list, patch]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [roles, rolebindings]
  verbs: [delete]
{{- end -}}
{{- if .Values.uninstallHook }}
# Takes Fairlead's finalizers off jobs and pods, and its taint off nodes, and revokes its grants and its requests
# for nodes, once the operator is gone.
{{ include "fairlead.hookAccount" (list $ "uninstall" "post-delete" (include "fairlead.uninstallRules" $)) }}
{{- $metadata := include "fairlead.hookMetadata" (list $ "uninstall" "post-delete" 0) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- $metadata | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
rules:
  - apiGroups: [""]
    resources: [pods, podtemplates]
    verbs: [list, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- $metadata | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fairlead-uninstall}
subjects:
  - {kind: ServiceAccount, name: fairlead-uninstall, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: batch/v1
kind: Job
metadata: {{- include "fairlead.hookMetadata" (list $ "uninstall" "post-delete" 1) | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
spec:
  backoffLimit: 1
  activeDeadlineSeconds: 240
  # Applied as a plain manifest it does nothing, and must not be in the way of the next version's.
  ttlSecondsAfterFinished: 60
  template:
    spec:
      serviceAccountName: fairlead-uninstall
      restartPolicy: Never
      enableServiceLinks: false
      {{- /* The quota that admits a system-* priority class is gone by now. */}}
      {{- include "fairlead.placement" (list $ (omit .Values.operator "priorityClassName")) | indent 6 }}
      containers:
        - name: uninstall
          image: {{ include "fairlead.image" (list $ "operator") | quote }}
          imagePullPolicy: {{ include "fairlead.pullPolicy" $ }}
          args: [uninstall]
          env:
            - {name: JAVA_TOOL_OPTIONS, value: {{ .Values.operator.javaOptions | quote }}}
            - {name: FAIRLEAD_NAMESPACE, value: {{ .Release.Namespace | quote }}}
            - {name: FAIRLEAD_AGENT_IMAGE, value: none}
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          resources: {{- toYaml .Values.operator.resources | nindent 12 }}
          securityContext: {{- include "fairlead.restricted" $ | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
{{- end }}
