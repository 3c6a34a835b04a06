import type { Cloud } from "../cloud.js";
import { notDeployable } from "../not-deployable.js";
import { profile } from "./rules/profile.js";
import { fitVolume } from "./rules/volumes.js";

export const openstack: Cloud = { ...notDeployable, profile, fitVolume, clusterFacts: () => null };
