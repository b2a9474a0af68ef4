/* The singleton Pinna: banks, snapshots, parameters, and any other call of the protocol. */
#pragma once

#include "binding/classes.h"

extern const struct class pinna_class;
