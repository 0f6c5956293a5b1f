#!/usr/bin/env bash
# Short for `clients dask`.
exec ./dev bench clients dask
