# The operator creates pods on behalf of a job's author, so submitting must not give more than the author has.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-submissions
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [fairlead.dev]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [batchjobs]
  matchConditions:
    # The operator writes only stand-ins, which fairlead-stand-ins confines. As two conditions, both would be evaluated.
    - name: another-than-the-operator-writes-the-spec
      expression: >-
        request.userInfo.username != '{{ include "fairlead.operatorUser" $ }}' &&
        (oldObject == null || object.spec != oldObject.spec)
  validations:
    # The operator then checks that the pod is of a job of spec.user.
    - expression: >-
        !has(object.spec.parentPod) || (oldObject != null && object.spec.parentPod == oldObject.spec.?parentPod.orValue('')) ||
        object.spec.parentPod == {{ include "fairlead.requestingPod" $ }}
      message: spec.parentPod must be the pod whose service account token makes this request
      reason: Forbidden
    - expression: >-
        !has(object.spec.environmentSecret) ||
        (oldObject != null && object.spec.environmentSecret == oldObject.spec.?environmentSecret.orValue('') &&
          object.spec.?environmentSha256 == oldObject.spec.?environmentSha256) ||
        (has(object.spec.environmentSha256) && object.spec.environmentSecret == object.metadata.name + '-env') ||
        authorizer.group('').resource('secrets').namespace(request.namespace).name(object.spec.environmentSecret).check('get').allowed()
      message: >-
        spec.environmentSecret must be a Secret that you may read, or else be named as the job with -env and come with
        spec.environmentSha256
      reason: Forbidden
    - expression: >-
        !has(object.spec.user) || object.spec.user == request.userInfo.username ||
        (oldObject == null && has(object.spec.parentPod)) ||
        (oldObject != null && object.spec.user == oldObject.spec.?user.orValue('')) ||
        authorizer.requestResource.check('act-for-others').allowed()
      messageExpression: >-
        'spec.user must be ' + request.userInfo.username + '{{ ternary "" " or left out" .Values.requireUser }};' +
        ' to submit for others takes the verb act-for-others on batchjobs'
      reason: Forbidden
    {{- if .Values.requireUser }}
    - expression: oldObject != null || has(object.spec.user) || authorizer.requestResource.check('act-for-others').allowed()
      messageExpression: "'spec.user is required in this cluster, and must be ' + request.userInfo.username"
      reason: Forbidden
    {{- end }}
    - expression: >-
        !has(object.spec.template) ||
        authorizer.group('').resource('pods').namespace(request.namespace).check('create').allowed()
      messageExpression: >-
        'spec.template is only for those who may create pods in ' + request.namespace + ', and ' +
        request.userInfo.username + ' may not; leave it out to get the pod defaults of the partition'
      reason: Forbidden
    - expression: >-
        oldObject == null || !oldObject.?status.?nodeList.hasValue() ||
        object.spec.?timeLimit == oldObject.spec.?timeLimit ||
        authorizer.requestResource.check('extend').allowed()
      message: >-
        spec.timeLimit: to change that of a job that has started takes the verb extend on batchjobs; scontrol update
        can shorten it
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-submissions") }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-owners
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [fairlead.dev]
        apiVersions: ["*"]
        operations: [UPDATE, DELETE]
        resources: [batchjobs]
  matchConditions:
    - name: belongs-to-someone-else
      expression: >-
        has(oldObject.spec.user) && oldObject.spec.user != request.userInfo.username &&
        !(request.userInfo.username in oldObject.?status.?ownerNames.orValue([]))
    # The garbage collector and the namespace controller run as one of the last two.
    - name: not-a-controller
      expression: >-
        request.userInfo.username != '{{ include "fairlead.operatorUser" $ }}' &&
        request.userInfo.username != 'system:kube-controller-manager' &&
        !('system:serviceaccounts:kube-system' in request.userInfo.groups)
  variables:
    - name: pod
      expression: {{ include "fairlead.requestingPod" $ | quote }}
    - name: annotations
      expression: object.metadata.?annotations.orValue({})
    - name: earlier
      expression: oldObject.metadata.?annotations.orValue({})
    # A job's pod may leave a request that names it, and the operator checks whose job the pod is of.
    - name: onlyAsks
      expression: >-
        object != null && variables.pod != '' && object.spec == oldObject.spec &&
        object.metadata.?labels == oldObject.metadata.?labels &&
        object.metadata.?finalizers == oldObject.metadata.?finalizers &&
        dyn(object.metadata).?ownerReferences == dyn(oldObject.metadata).?ownerReferences &&
        variables.earlier.all(name, name in variables.annotations) &&
        variables.annotations.all(name, name == 'fairlead.dev/request' || variables.earlier[?name] == variables.annotations[?name]) &&
        variables.annotations[?'fairlead.dev/request'].orValue('').contains(' #pod=' + variables.pod + ' ')
  validations:
    - expression: variables.onlyAsks || authorizer.requestResource.check('act-for-others').allowed()
      messageExpression: >-
        'this job belongs to ' + oldObject.spec.user + ';' +
        ' to change or delete the jobs of others takes the verb act-for-others on batchjobs'
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-owners") }}
