import type { Traffic } from "./topology.js";

export const tcp = (from: number, to = from): Traffic => ({ protocol: "tcp", ports: [from, to] });
export const udp = (from: number, to = from): Traffic => ({ protocol: "udp", ports: [from, to] });
export const icmp: Traffic = { protocol: "icmp", ports: null };
export const ipip: Traffic = { protocol: "ipip", ports: null };
export const esp: Traffic = { protocol: "esp", ports: null };
