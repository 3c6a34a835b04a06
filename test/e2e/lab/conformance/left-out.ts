/** The conformance tests that the lab does not run, by a part of their names, and why. */
export const leftOut: Readonly<Record<string, string>> = {
  "ImageVolume should succeed with pod and pull policy of Always":
    "It mounts the kitten image, and expects its os-release to name Alpine Linux. The lab can build it only on Debian.",
};
