# shellcheck shell=bash disable=SC2154
# The newest build that conda-forge has, from 2020. It is older than Keelson allows, so it has a mirror of its own.
conda_install --no-deps terraform-provider-digitalocean=1.20.0
install -D -t mirror/registry.terraform.io/digitalocean/digitalocean/1.20.0/linux_amd64 conda/bin/terraform-provider-*
setting KEELSON_E2E_OLD_DIGITALOCEAN "$prefix/mirror"
