# shellcheck shell=bash disable=SC2154
conda_install kubernetes-helm=3.19.0
expose "$prefix/conda/bin/helm"
