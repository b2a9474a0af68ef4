/* The frequency bands of room acoustics.
 *
 * Materials are described in six octaves, from 125 Hz to 4 kHz. Sound is equalised in eight: those
 * at 8 and 16 kHz take the material's value at 4 kHz, and their own for air and diffraction.
 * Reflections make do with four bands of two octaves each. */
#pragma once

enum { MATERIAL_OCTAVES = 6, OCTAVES = 8, WIDE_BANDS = 4, OCTAVE_1_KHZ = 3 };

static inline float octave_hertz(int octave) {
    return (float)(125 << octave);
}
