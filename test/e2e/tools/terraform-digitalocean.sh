# shellcheck shell=bash disable=SC2154
# The newest build that conda-forge has, from 2020. It is older than Keelson allows, so it stays out of the mirror.
conda_install --no-deps terraform-provider-digitalocean=1.20.0
mkdir plugin
ln -s "$prefix/conda/bin/terraform-provider-digitalocean_v1.20.0_x4" plugin/
setting KEELSON_E2E_OLD_DIGITALOCEAN "$prefix/plugin"
