import type { OperatorPermissions } from "../../cloud.js";
import { actions } from "../addons/permissions.js";

/** A test fails for an action that the code in this folder names and this table lacks. */
export const operatorPermissions: readonly OperatorPermissions[] = [
  // Without ListBucket, S3 denies an object that does not exist yet.
  { task: "Every command: the store", read: actions("s3", "GetObject ListBucket"), write: [] },
  { task: "`restore etcd`, `rotate`", read: [], write: actions("s3", "PutObject") },
  { task: "With `storeKmsKey`: the key", read: actions("kms", "Decrypt"), write: actions("kms", "GenerateDataKey") },
  {
    task: "`restore etcd --wait`",
    read: [...actions("ec2", "DescribeVolumes"), ...actions("elasticloadbalancing", "DescribeLoadBalancers")],
    write: [],
  },
  {
    task: "`status`, `backup`, and the commands that replace instances",
    read: [
      ...actions("autoscaling", "DescribeAutoScalingGroups DescribeScalingActivities"),
      ...actions("ec2", "DescribeInstances GetConsoleOutput"),
    ],
    write: actions("autoscaling", "TerminateInstanceInAutoScalingGroup"),
  },
  {
    task: "The same, so that a new tag makes no instance stale",
    read: actions("ec2", "DescribeLaunchTemplateVersions"),
    write: [],
  },
  {
    task: "The same, for a group set to `$Latest` or `$Default` by hand",
    read: actions("ec2", "DescribeLaunchTemplates"),
    write: [],
  },
  {
    task: "`rolling-update` with surge or a warm pool",
    read: [],
    write: [...actions("autoscaling", "DetachInstances"), ...actions("ec2", "CreateTags TerminateInstances")],
  },
  {
    task: "`delete cluster`: instances",
    read: [...actions("autoscaling", "DescribeAutoScalingGroups"), ...actions("ec2", "DescribeInstances")],
    write: [...actions("autoscaling", "UpdateAutoScalingGroup"), ...actions("ec2", "TerminateInstances")],
  },
  { task: "`delete cluster`: warm pools", read: [], write: actions("autoscaling", "DeleteWarmPool") },
  {
    task: "`delete cluster`: Karpenter's launch templates",
    read: actions("ec2", "DescribeLaunchTemplates"),
    write: actions("ec2", "DeleteLaunchTemplate"),
  },
  {
    task: "`delete cluster`: load balancers",
    read: actions("elasticloadbalancing", "DescribeLoadBalancers DescribeTags DescribeTargetGroups"),
    write: actions("elasticloadbalancing", "DeleteLoadBalancer DeleteTargetGroup"),
  },
  {
    task: "`delete cluster`: security groups",
    read: actions("ec2", "DescribeSecurityGroupRules DescribeSecurityGroups"),
    write: actions("ec2", "DeleteSecurityGroup RevokeSecurityGroupEgress RevokeSecurityGroupIngress"),
  },
  {
    task: "`delete cluster`: the network",
    read: actions("ec2", "DescribeNetworkInterfaces DescribeRouteTables"),
    write: actions("ec2", "DeleteNetworkInterface DeleteRoute"),
  },
  {
    task: "`delete cluster`: volumes and snapshots, deleted only with `--delete-volumes` or `--delete-backups`",
    read: actions("ec2", "DescribeSnapshots DescribeVolumes"),
    write: actions("ec2", "DeleteSnapshot DeleteVolume"),
  },
  {
    task: "`delete cluster`: the store",
    read: actions("s3", "ListBucketVersions"),
    write: actions("s3", "DeleteObject DeleteObjectVersion"),
  },
  { task: "`create cluster` in an existing VPC", read: actions("ec2", "DescribeSubnets DescribeVpcs"), write: [] },
];
