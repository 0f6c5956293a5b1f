#!/usr/bin/env bash
# Usage: clients [NAME...]. Programs that were written for Slurm, unmodified, against the commands and the agent.
# What each printed and wrote is kept in e2e/target/clients/NAME.
set -euo pipefail
source scripts/environment.sh
source e2e/bench/clients/packages.sh
(($#)) || set -- "${CLIENTS[@]}"
installed=()
for client; do installed+=("$client=$(install_client "$client")"); done
./dev cluster main bench.Clients "$TOOLS" "${installed[@]}"
