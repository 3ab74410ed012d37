// What the MoE kernels share: the place of an expert that is not on the card, and the fault words.
// Layout:   fault[0] starts at 0xffffffff and keeps the least `layer << 8 | site` that was raised.
//           fault[1 + layer] starts at 0 and gathers one bit per site. Only the host clears them.
const HOST = 0xffffffffu;
const SITE_EXPERT_ID = 7u;
// The layer of a launch that belongs to none, and so has no word of its own.
const UNLABELLED = 0xffffu;

@group(0) @binding(0) var<storage, read_write> fault: array<atomic<u32>>;

fn raise(layer: u32, site: u32) {
  atomicMin(&fault[0], (layer << 8u) | site);
  if (layer != UNLABELLED) { atomicOr(&fault[1u + layer], 1u << site); }
}
