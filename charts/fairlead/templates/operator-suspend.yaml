{{- $owners := list
  (dict "apiGroups" (list "batch") "resources" (list "jobs"))
  (dict "apiGroups" (list "jobset.x-k8s.io") "resources" (list "jobsets"))
  (dict "apiGroups" (list "kubeflow.org") "resources"
    (list "jaxjobs" "mpijobs" "paddlejobs" "pytorchjobs" "tfjobs" "xgboostjobs"))
  (dict "apiGroups" (list "trainer.kubeflow.org") "resources" (list "trainjobs"))
  (dict "apiGroups" (list "ray.io") "resources" (list "rayclusters" "rayjobs")) }}
{{- if include "fairlead.workloads" $ }}
# The operator stops a workload by suspending its owner. RBAC cannot confine a patch to one field, so the policy does.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-operator-suspend
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      {{- range $owners }}
      - apiGroups: {{ toJson .apiGroups }}
        apiVersions: ["*"]
        operations: [UPDATE]
        resources: {{ toJson .resources }}
      {{- end }}
  matchConditions:
    - name: by-the-operator
      expression: request.userInfo.username == '{{ include "fairlead.operatorUser" $ }}'
  variables:
    - name: before
      expression: dyn(oldObject.metadata.?annotations.orValue({}))
    - name: after
      expression: dyn(object.metadata.?annotations.orValue({}))
    - name: oldSpec
      expression: dyn(oldObject.spec)
    - name: spec
      expression: dyn(object.spec)
    # Kubeflow's jobs have the field there.
    - name: oldRunPolicy
      expression: dyn(variables.oldSpec.?runPolicy.orValue({}))
    - name: runPolicy
      expression: dyn(variables.spec.?runPolicy.orValue({}))
  validations:
    - expression: >-
        variables.oldSpec.all(name, name in ['suspend', 'runPolicy'] || name in variables.spec) &&
        variables.spec.all(name, name in ['suspend', 'runPolicy'] ||
          (name in variables.oldSpec && variables.oldSpec[name] == variables.spec[name])) &&
        variables.oldRunPolicy.all(name, name == 'suspend' || name in variables.runPolicy) &&
        variables.runPolicy.all(name, name == 'suspend' ||
          (name in variables.oldRunPolicy && variables.oldRunPolicy[name] == variables.runPolicy[name])) &&
        object.metadata.?labels == oldObject.metadata.?labels &&
        object.metadata.?finalizers == oldObject.metadata.?finalizers &&
        object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences &&
        object.metadata.?generateName == oldObject.metadata.?generateName &&
        variables.before.all(name, name == 'fairlead.dev/suspended' || name in variables.after) &&
        variables.after.all(name, name == 'fairlead.dev/suspended' ||
          (name in variables.before && variables.before[name] == variables.after[name]))
      message: >-
        Fairlead's operator may change nothing of a workload but its suspend field and the annotation
        fairlead.dev/suspended
      reason: Forbidden
    - expression: >-
        'fairlead.dev/suspended' in variables.before ||
        !(variables.oldSpec.?suspend.orValue(false) == true || variables.oldRunPolicy.?suspend.orValue(false) == true)
      message: Fairlead's operator may not change a workload that someone else has suspended
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-operator-suspend") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fairlead-operator-suspend
  labels: {{- include "fairlead.componentLabels" (list $ "operator") | nindent 4 }}
rules:
  {{- range $owners }}
  - apiGroups: {{ toJson .apiGroups }}
    resources: {{ toJson .resources }}
    verbs: [get, patch]
  {{- end }}
---
{{ include "fairlead.clusterRoleBinding" (list $ "operator" "fairlead-operator-suspend" "fairlead-operator-suspend") }}
{{- end }}
