#!/usr/bin/env bash
# How far apart a job's signals reach its ranks.
set -euo pipefail
source scripts/environment.sh
./dev cluster main bench.SignalSpread
