# What a production cluster uses: roles for service accounts, ingress with TLS and DNS, Spot Instances and Karpenter.
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: production.example.com
spec:
  cloudProvider: aws
  kubernetesVersion: 1.36.3
  networkCIDR: 10.30.0.0/16
  subnets:
    - { name: eu-west-1a, type: Private, zone: eu-west-1a, cidr: 10.30.32.0/19 }
    - { name: eu-west-1b, type: Private, zone: eu-west-1b, cidr: 10.30.64.0/19 }
    - { name: utility-eu-west-1a, type: Utility, zone: eu-west-1a, cidr: 10.30.0.0/22 }
    - { name: utility-eu-west-1b, type: Utility, zone: eu-west-1b, cidr: 10.30.4.0/22 }
  networking:
    cilium:
      enableNodePort: true
      enableEncryption: true
      encryptionType: wireguard
      hubble: { enabled: true }
  kubeProxy: { enabled: false }
  kubeDNS:
    stubDomains: { corp.example.com: [10.0.0.2] }
  dnsZone: example.com
  kubernetesApiAccess: [203.0.113.0/24]
  authentication:
    aws:
      identityMappings:
        - arn: arn:aws:iam::111122223333:role/platform
          username: "platform:{{SessionName}}"
          groups: ["kubeadm:cluster-admins"]
  encryptionConfig: true
  etcdClusters:
    - name: main
      etcdMembers: [{ name: a, instanceGroup: master-eu-west-1a }]
      cpuRequest: 200m
      manager: { backupRetentionDays: 90 }
    - name: events
      etcdMembers: [{ name: a, instanceGroup: master-eu-west-1a }]

  serviceAccountIssuerDiscovery:
    discoveryStore: s3://example-discovery/production.example.com
    enableAWSOIDCProvider: true
  iam:
    allowContainerRegistry: true
    useServiceAccountExternalPermissions: true
    serviceAccountExternalPermissions:
      - name: shop
        namespace: shop
        aws:
          inlinePolicy: |
            [{ "Effect": "Allow", "Action": ["s3:GetObject", "s3:PutObject"], "Resource": "arn:aws:s3:::example-shop/*" }]
      - name: reports
        namespace: team-*
        aws:
          policyARNs: ["arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"]
  podIdentityWebhook: { enabled: true }

  awsLoadBalancerController: { enabled: true }
  certManager: { enabled: true }
  externalDns: { provider: external-dns }
  karpenter: { enabled: true }
  nodeProblemDetector: { enabled: true }
  nodeTerminationHandler: { enabled: true }
  snapshotController: { enabled: true, installDefaultClass: true }

  keelson:
    aws: { sessionManager: true }
    discoveryBucket: { create: true }
    storeKmsKey: arn:aws:kms:eu-west-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab
    etcd:
      backup:
        copyTo: { url: s3://example-offsite/etcd, region: eu-central-1 }
    customAddons:
      - name: shop
        chart:
          repository: oci://registry.example.com/charts
          version: 1.4.0
          namespace: shop
          values:
            region: $(keelson:cluster.region)
            roleArn: $(keelson:role.shop.shop)
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: master-eu-west-1a
spec:
  role: Master
  machineType: m7i.large
  subnets: [eu-west-1a]
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: nodes
spec:
  role: Node
  machineType: m7i.large
  minSize: 2
  maxSize: 4
  subnets: [eu-west-1a, eu-west-1b]
  maxInstanceLifetime: 720h
  warmPool: { minSize: 1, enableLifecycleHook: true }
  volumes: [{ device: /dev/xvdd, size: 100 }]
  volumeMounts: [{ device: /dev/xvdd, filesystem: ext4, path: /var/lib/containerd }]
  hooks:
    - name: hugepages
      before: [kubelet.service]
      manifest: |
        Type=oneshot
        ExecStart=/bin/sh -c 'echo never > /sys/kernel/mm/transparent_hugepage/enabled'
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: spot
spec:
  role: Node
  machineType: m7i.large
  minSize: 0
  maxSize: 10
  subnets: [eu-west-1a, eu-west-1b]
  mixedInstancesPolicy:
    onDemandAboveBase: 0
    instanceRequirements: { cpu: { min: "2", max: "8" }, memory: { min: 8Gi } }
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: burst
spec:
  role: Node
  manager: Karpenter
  maxSize: 20
  subnets: [eu-west-1a, eu-west-1b]
  mixedInstancesPolicy: { onDemandAboveBase: 0 }
