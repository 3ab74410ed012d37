// Chunk is the unit of a load: four values where VECTOR is 1, else one.
#if VECTOR
alias Chunk = vec4f;
const CHUNK = 4u;
fn total(chunk: Chunk) -> f32 { return (chunk.x + chunk.y) + (chunk.z + chunk.w); }
#else
alias Chunk = f32;
const CHUNK = 1u;
fn total(chunk: Chunk) -> f32 { return chunk; }
#endif
