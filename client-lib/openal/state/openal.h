/* The system's OpenAL headers, set up for the library that defines their functions. */
#pragma once

#define AL_API extern __attribute__((visibility("default")))
#define ALC_API AL_API
#define AL_ALEXT_PROTOTYPES

#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
