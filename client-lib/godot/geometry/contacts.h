/* Reports the contacts of rigid bodies in each physics step. A bank's rules choose the sounds. */
#pragma once

#include "binding/variant.h"

/* Watches a RigidBody3D if the PinnaGeometry above it asks for that, and otherwise lets it go. */
void contacts_add(variant *body);
void contacts_remove(variant *body);

void contacts_report(void);
void contacts_forget(void);
