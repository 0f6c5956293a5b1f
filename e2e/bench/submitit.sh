#!/usr/bin/env bash
# Short for `clients submitit`.
exec ./dev bench clients submitit
