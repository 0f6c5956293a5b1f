# On its owner's request the operator opens a job's pod, with a Role and a RoleBinding. It has neither bind nor
# escalate, so it must hold what it grants; the policies below let it write nothing else, and use none of it itself.
{{- $byOperator := printf "request.userInfo.username == '%s'" (include "fairlead.operatorUser" $) }}
{{- $ofAJob := "-[0-9]+-[0-9]+-[0-9]+$" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fairlead-operator-access
  labels: {{- include "fairlead.componentLabels" (list $ "operator") | nindent 4 }}
rules:
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings]
    verbs: [create, delete]
  - apiGroups: [""]
    resources: [pods/exec, pods/attach, pods/portforward]
    verbs: [get, create]
  - apiGroups: [fairlead.dev]
    resources: [containers]
    verbs: [enter]
---
{{ include "fairlead.clusterRoleBinding" (list $ "operator" "fairlead-operator-access" "fairlead-operator-access") }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-operator-roles
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [rbac.authorization.k8s.io]
        apiVersions: [v1]
        operations: [CREATE, UPDATE, DELETE]
        resources: [roles, rolebindings]
  matchConditions:
    - name: by-the-operator
      expression: {{ $byOperator | quote }}
  variables:
    - name: grant
      expression: "request.operation == 'DELETE' ? dyn(oldObject) : dyn(object)"
    - name: owners
      expression: variables.grant.metadata.?ownerReferences.orValue([])
    - name: pod
      expression: "size(variables.owners) == 1 ? string(variables.owners[0].name) : ''"
    - name: rules
      expression: variables.grant.?rules.orValue([])
  validations:
    - expression: variables.grant.metadata.name.matches('^fairlead-access-.+{{ $ofAJob }}')
      message: Fairlead's operator may write only the Roles and RoleBindings that are named fairlead-access- and a job's pod
      reason: Forbidden
    - expression: >-
        request.operation == 'DELETE' ||
        (variables.grant.metadata.name == 'fairlead-access-' + variables.pod &&
          variables.owners.all(owner, owner.apiVersion == 'v1' && owner.kind == 'Pod') &&
          size(variables.grant.metadata.?finalizers.orValue([])) == 0)
      message: a grant of Fairlead's operator must be owned by the pod that it is named for, and have no finalizer
      reason: Forbidden
    - expression: >-
        request.operation == 'DELETE' || request.resource.resource != 'roles' ||
        (size(variables.rules) == 2 &&
          variables.rules[0].apiGroups == [''] &&
          variables.rules[0].resources == ['pods/exec', 'pods/attach', 'pods/portforward'] &&
          variables.rules[0].verbs == ['get', 'create'] &&
          variables.rules[0].?resourceNames.orValue([]) == [variables.pod] &&
          variables.rules[1].apiGroups == ['fairlead.dev'] &&
          variables.rules[1].resources == ['containers'] &&
          variables.rules[1].verbs == ['enter'] &&
          size(variables.rules[1].?resourceNames.orValue([])) == 2 &&
          variables.rules[1].resourceNames[0] == variables.pod &&
          variables.rules[1].resourceNames[1].startsWith(variables.pod + '/'))
      message: a Role of Fairlead's operator may allow only exec, attach and port-forward, on one container of its pod
      reason: Forbidden
    - expression: >-
        request.operation == 'DELETE' || request.resource.resource != 'rolebindings' ||
        (variables.grant.roleRef.kind == 'Role' && variables.grant.roleRef.name == variables.grant.metadata.name &&
          variables.grant.?subjects.orValue([]).all(subject, subject.kind == 'User' && subject.name != 'system:anonymous'))
      message: a RoleBinding of Fairlead's operator may give only the Role of its own name, and only to named users
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-operator-roles") }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-operator-exec
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CONNECT]
        resources: [pods/exec, pods/attach, pods/portforward]
  matchConditions:
    - name: by-the-operator
      expression: {{ $byOperator | quote }}
  validations:
    - expression: "false"
      message: Fairlead's operator grants entry to pods, and may enter none itself
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-operator-exec") }}
---
# RBAC opens a whole pod, and a Partition's sidecar may have rights that a job's owner lacks. Admission is not shown the
# pod, so the grant names the job's container in a rule of its own.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-containers
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CONNECT]
        resources: [pods/exec, pods/attach]
  {{- $containers := "authorizer.group('fairlead.dev').resource('containers').namespace(request.namespace)" }}
  matchConditions:
    - name: has-a-grant
      expression: >-
        request.name.matches('{{ $ofAJob }}') && {{ $containers }}.name(request.name).check('enter').allowed()
  validations:
    - expression: >-
        {{ $containers }}.name(request.name + '/' + object.?container.orValue('')).check('enter').allowed() ||
        authorizer.group('').resource('pods').subresource(request.subResource).namespace(request.namespace).check('create').allowed()
      message: a job's owner may enter only the job's own container, and must name it
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-containers") }}
