# shellcheck shell=bash disable=SC2154
conda_install linux-perf=6.3.10
expose "$prefix/conda/bin/perf"
