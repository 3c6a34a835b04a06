# shellcheck shell=bash disable=SC2154
# What the lab's cluster is upgraded from.
conda_install kubernetes=1.33.4
setting KEELSON_LAB_KUBERNETES_1_33 "$prefix/conda/bin"
