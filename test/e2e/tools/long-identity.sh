# shellcheck shell=bash disable=SC2154
# AWS's pod identity webhook and IAM authenticator, and external-dns. They do little work, so they are compiled quickly, not well.
quickly=(-gcflags='all=-N -l -dwarf=false' -ldflags '-s -w')
go_module webhook github.com/aws/amazon-eks-pod-identity-webhook v0.6.17
go_build "${quickly[@]}" -o "$prefix/webhook/webhook" github.com/aws/amazon-eks-pod-identity-webhook

go_module authenticator sigs.k8s.io/aws-iam-authenticator v0.7.18
go_build "${quickly[@]}" -o . sigs.k8s.io/aws-iam-authenticator/cmd/aws-iam-authenticator

go_module external-dns sigs.k8s.io/external-dns v0.21.0
go_build "${quickly[@]}" -o "$prefix/external-dns/external-dns" sigs.k8s.io/external-dns

# A chart is released after its program, so the program's source still has the number of the chart before.
conda_install kubernetes-helm=3.19.0
"$prefix/conda/bin/helm" package "$(go_source sigs.k8s.io/external-dns)/charts/external-dns" \
  --version 1.21.1 --app-version 0.21.0 --destination "$prefix/charts"
setting KEELSON_LAB_IDENTITY "$prefix"
