{{- if include "fairlead.workloads" $ }}
# What fairlead-grace does for a BatchJob's pods, which it knows by their names, this does for adopted ones. An eviction
# shows no more of its pod than the name, so the policy takes the job pods of the namespace as its parameters. The API
# server has those in memory already.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-evictions
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  # An API server that has not read its pods yet would otherwise refuse every eviction in the cluster.
  failurePolicy: Ignore
  paramKind: {apiVersion: v1, kind: Pod}
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [pods/eviction]
  matchConditions:
    - name: of-an-adopted-pod
      expression: >-
        params.metadata.name == request.name && 'fairlead.dev/adopted' in params.metadata.?annotations.orValue({})
  variables:
    - name: grace
      expression: int(dyn(object).?deleteOptions.?gracePeriodSeconds.orValue(0))
  validations:
    - expression: >-
        variables.grace <= 600 || variables.grace <= params.spec.?terminationGracePeriodSeconds.orValue(0) ||
        {{ include "fairlead.mayActForOthers" $ }}
      message: a job's pod can be given a grace period of 600 s at most
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-evictions") }}
  paramRef:
    selector:
      matchExpressions: [{key: fairlead.dev/job-id, operator: Exists}]
    parameterNotFoundAction: Allow
{{- end }}
