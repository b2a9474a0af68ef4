/* Godot's values as the protocol's, and back. Vectors and transforms become lists of numbers. */
#pragma once

#include <pinna.h>

#include "binding/variant.h"
#include "protocol/value.h"

/* For pinna_params_free(). `*refusal` receives a sentence if some value cannot be sent. */
pinna_params *params_of(variant *dictionary, const char **refusal);

variant *of_wire_value(const struct wire_value *value);
variant *of_reply(const pinna_reply *reply);
