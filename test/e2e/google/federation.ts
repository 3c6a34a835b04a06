/** The flags of `create cluster` that bring every resource of workload identity federation. */
export const federated =
  "--discovery-store gs://shop-discovery --set spec.keelson.discoveryBucket.create=true --set spec.externalDns.provider=external-dns";
