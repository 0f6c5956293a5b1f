#!/usr/bin/env bash
# Builds, pushes and installs with the commands of docs/platform-teams/first-gpu-job.md, through a registry on loopback.
# The packaged chart and command line then run a first job from outside the checkout.
set -euo pipefail
source scripts/environment.sh
need skopeo docker-registry helm kubectl
"$CLUSTER" running && die "stop the test cluster first: this needs one that has never seen Fairlead"
registry=127.0.0.1:5871

# from_walk START [ARGUMENT...]: runs the page's command that starts so, with this registry and these arguments besides.
from_walk() {
  local command
  command=$(sed -z 's/\\\n//g' "$ROOT/docs/platform-teams/first-gpu-job.md" | grep -m 1 "^$1") || die "the walk has no $1"
  command="${command//registry.example.org/$registry} \"\$@\""
  if [[ $1 == helm* ]]; then "$CLUSTER" exec bash -c "$command" - "${@:2}"; else bash -c "$command" - "${@:2}"; fi
}

from_walk './dev build'
work=$(mktemp -d)
echo "{version: 0.1, log: {level: error, accesslog: {disabled: true}}, http: {addr: '$registry'}, storage: {filesystem: {rootdirectory: $work/store}}}" >"$work/config.yaml"
timeout 20m docker-registry serve "$work/config.yaml" 2>"$work/registry.log" &
trap 'kill $!; "$CLUSTER" down; rm -rf "$work"' EXIT
await "the registry" curl -fsS --noproxy '*' "http://$registry/v2/"

# The test cluster has no route to this loopback, so what the registry serves is carried over to it.
images=$(from_walk './dev push' --dest-tls-verify=false)
for image in $images; do
  skopeo --insecure-policy copy --quiet --src-tls-verify=false "docker://$image" "docker-archive:$work/$RANDOM$RANDOM.tar:$image"
done
"$CLUSTER" up
"$CLUSTER" load control "$work"/*.tar
"$CLUSTER" load workers "$work"/*.tar

install -D -t "$work/dist" dist/*gz
cd "$work"
tar -xzf dist/fairlead-cli-*.tar.gz
"$CLUSTER" exec fairlead/bin/fairlead doctor
from_walk 'helm install' --set-json 'devicePlugin.simulate=[{"gpus": 2, "type": "h100", "memory": "80Gi"}]' \
  --set-json 'scheduler={"nodeSelector": {"node-role.kubernetes.io/control-plane": ""}, "tolerations": [{"operator": "Exists"}]}' # only there is kube-scheduler's image
await "the cards" "$CLUSTER" exec fairlead/bin/fairlead doctor
job=$("$CLUSTER" exec fairlead/bin/sbatch --parsable --wait --gres=gpu:1 --container-image=busybox:1 --wrap='ls /dev/nvidia[0-9]')
"$CLUSTER" exec fairlead/bin/fairlead logs "$job" | grep /dev/nvidia0
echo "{\"job\": $job, \"seconds\": $SECONDS}"
