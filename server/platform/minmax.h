/* MIN and MAX, which ISO C lacks and only some systems' headers have. Each evaluates one of its
 * arguments twice. */
#pragma once

#undef MIN
#undef MAX
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
