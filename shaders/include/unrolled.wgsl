// Runs the statement EACH for I from 0 to COUNT - 1. The including file defines both macros first.
// WGSL cannot ask for unrolling, and where a compiler keeps such a loop, the arrays that it indexes
// leave the registers.
#if COUNT > 8
#error unrolled.wgsl takes at most 8 turns
#endif
{ const I = 0u; EACH; }
#if COUNT > 1
{ const I = 1u; EACH; }
#endif
#if COUNT > 2
{ const I = 2u; EACH; }
#endif
#if COUNT > 3
{ const I = 3u; EACH; }
#endif
#if COUNT > 4
{ const I = 4u; EACH; }
#endif
#if COUNT > 5
{ const I = 5u; EACH; }
#endif
#if COUNT > 6
{ const I = 6u; EACH; }
#endif
#if COUNT > 7
{ const I = 7u; EACH; }
#endif
#undef EACH
#undef COUNT
