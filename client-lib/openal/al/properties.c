#include "al/properties.h"

#include <math.h>
#include <string.h>

static void put_value(struct values values, int index, double value) {
    switch (values.type) {
    case VALUE_FLOAT: ((ALfloat *)values.data)[index] = (ALfloat)value; break;
    case VALUE_DOUBLE: ((ALdouble *)values.data)[index] = value; break;
    case VALUE_BOOLEAN: ((ALboolean *)values.data)[index] = (ALboolean)(value != 0); break;
    case VALUE_INT: ((ALint *)values.data)[index] = (ALint)fmax(INT32_MIN, fmin(value, INT32_MAX));
    }
}

ALenum values_give(struct values values, unsigned types, double value) {
    if (!values_fit(values, types, 1)) return AL_INVALID_ENUM;
    put_value(values, 0, value);
    return AL_NO_ERROR;
}

ALenum property_named(const struct property *table, const char *name) {
    while (table->name && strcmp(table->name, name) != 0) table++;
    return table->key;
}

void properties_init(const struct property *table, void *object) {
    for (; table->name; table++)
        for (int i = 0; i < table->count; i++)
            ((float *)((char *)object + table->offset))[i] = table->initial;
}

ALenum property_set(const struct property *property, void *object, struct values values,
                    bool *differs) {
    if (!property || !values_fit(values, property->types, property->count)) return AL_INVALID_ENUM;
    for (int i = 0; i < property->count; i++) {
        double value = value_at(values, i);
        if (!(value >= property->low && value <= property->high) ||
            (property->is_whole && value != (int)value))
            return AL_INVALID_VALUE;
    }
    float *stored = (float *)((char *)object + property->offset);
    for (int i = 0; i < property->count; i++) {
        float value = (float)value_at(values, i);
        *differs |= stored[i] != value;
        stored[i] = value;
    }
    return AL_NO_ERROR;
}

ALenum property_get(const struct property *property, const void *object, struct values values) {
    if (!property || !values_fit(values, property->types, property->count)) return AL_INVALID_ENUM;
    for (int i = 0; i < property->count; i++)
        put_value(values, i, ((const float *)((const char *)object + property->offset))[i]);
    return AL_NO_ERROR;
}
