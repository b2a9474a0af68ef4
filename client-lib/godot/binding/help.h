/* A class's page in the editor's help, written from the class's own tables. */
#pragma once

#include "binding/classes.h"

/* The page, in the XML of Godot's class reference. */
const char *help_page(const struct class *class);
