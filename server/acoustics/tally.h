/* Adds up a spread's chains: into its transfers to other spaces, and the decay of its own. */
#pragma once

#include "acoustics/chain.h"

/* NULL when out of memory. */
struct tally *tally_create(void);
void tally_destroy(struct tally *tally);

/* `sign` is 1 to put the chain into the spread's tally, and -1 to take it out. */
void tally_chain(struct spread *spread, struct chain *chain, int sign);

/* Writes the sums to the spread. */
void tally_add_up(struct spread *spread, const struct atlas *atlas);
