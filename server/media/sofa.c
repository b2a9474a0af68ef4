#include "media/sofa.h"

#include <errno.h>
#include <mysofa.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "dsp/peak.h"
#include "media/hrtf_design.h"
#include "platform/process.h"

enum { MIN_DIRECTIONS = 4, MAX_DIRECTIONS = 65536, MIN_RATE = 8000, MAX_RATE = 384000 };

#define FAR_SHARE 0.8f /* of a set measured at several distances, only the farthest is used */

/* Without -s, libmysofa misreads the copy. */
#define REWRITE "rewrite it with `nccopy -k nc4 -d 1 -s OLD NEW`"

static const char hdf5_signature[8] = "\x89HDF\r\n\x1a\n";

static bool read_bytes(int descriptor, char *bytes, size_t size, struct fault *fault) {
    return os_read_at(descriptor, 0, bytes, size) == size ||
           fail(fault, FAULT_IO, "%s", errno ? strerror(errno) : "it shrank while read");
}

/* HDF5's superblock says how long the file should be. 0 where this cannot be told. */
static uint64_t promised_size(const unsigned char *bytes, size_t size) {
    enum { VERSION = 8, OLD_WIDTH = 13, NEW_WIDTH = 9, OLD_END = 40, NEW_END = 28, WIDTH = 8 };
    if (size < OLD_END + WIDTH) return OLD_END + WIDTH;
    bool old = bytes[VERSION] == 0;
    if (bytes[VERSION] == 1 || bytes[old ? OLD_WIDTH : NEW_WIDTH] != WIDTH) return 0;
    uint64_t end = 0;
    for (int i = WIDTH - 1; i >= 0; i--) end = end << 8 | bytes[(old ? OLD_END : NEW_END) + i];
    return end;
}

static struct MYSOFA_HRTF *parse(const char *bytes, size_t size, struct fault *fault) {
    if (size > 3 && memcmp(bytes, "CDF", 3) == 0) {
        fault_format(fault, FAULT_BAD_FILE, "it is classic netCDF, and SOFA is netCDF-4; " REWRITE);
        return NULL;
    }
    if (size < sizeof hdf5_signature || memcmp(bytes, hdf5_signature, sizeof hdf5_signature) != 0) {
        fault_format(fault, FAULT_BAD_FILE, size ? "not a SOFA file" : "the file is empty");
        return NULL;
    }
    if (promised_size((const unsigned char *)bytes, size) > size) {
        fault_format(fault, FAULT_BAD_FILE, "the SOFA file is truncated, after %zu bytes", size);
        return NULL;
    }
    int error = MYSOFA_OK;
    struct MYSOFA_HRTF *sofa = mysofa_load_data(bytes, size, &error);
    if (sofa && error == MYSOFA_OK) return sofa;
    if (sofa) mysofa_free(sofa);
    fault_format(fault, FAULT_BAD_FILE,
                 "damaged, or not a SOFA file of HRTFs that libmysofa can read (its error %d); "
                 "if other programs open it, " REWRITE
                 ", and make sure that its numbers are doubles",
                 error);
    return NULL;
}

static struct MYSOFA_HRTF *load(int descriptor, int64_t size, struct fault *fault) {
    if (size > (int64_t)SOFA_MAX_MEBIBYTES << 20) {
        fault_format(fault, FAULT_LIMIT, "a SOFA file may have %d MiB", SOFA_MAX_MEBIBYTES);
        return NULL;
    }
    struct MYSOFA_HRTF *sofa = NULL;
    char *bytes = malloc(size + 1);
    if (!bytes)
        (void)fail_no_memory(fault);
    else if (read_bytes(descriptor, bytes, size, fault))
        sofa = parse(bytes, size, fault);
    free(bytes);
    return sofa;
}

static bool is_finite(const struct MYSOFA_ARRAY *array) {
    return isfinite(peak_of(array->values, (int)array->elements));
}

static bool check(struct MYSOFA_HRTF *sofa, struct fault *fault) {
    const char *convention = mysofa_getAttribute(sofa->attributes, "SOFAConventions");
    if (!convention || strcmp(convention, "SimpleFreeFieldHRIR") != 0)
        return fail(fault, FAULT_BAD_FILE,
                    "not an HRTF set: its SOFA convention is not SimpleFreeFieldHRIR");
    int error = mysofa_check(sofa);
    if (error != MYSOFA_OK)
        return fail(fault, FAULT_BAD_FILE,
                    "not an HRTF set for two ears (libmysofa's error %d), or one that libmysofa "
                    "misreads; if other programs open it, " REWRITE,
                    error);
    if (sofa->M < MIN_DIRECTIONS || sofa->M > MAX_DIRECTIONS)
        return fail(fault, FAULT_BAD_FILE, "an HRTF set must have %d to %d directions, not %u",
                    MIN_DIRECTIONS, MAX_DIRECTIONS, sofa->M);
    unsigned delays = sofa->DataDelay.elements;
    if (sofa->N == 0 || sofa->DataIR.elements != (uint64_t)sofa->M * EARS * sofa->N ||
        sofa->SourcePosition.elements != sofa->M * 3 || sofa->DataSamplingRate.elements < 1 ||
        (delays != 0 && delays != EARS && delays != sofa->M * EARS))
        return fail(fault, FAULT_BAD_FILE, "damaged: its arrays disagree with its dimensions");
    float rate = sofa->DataSamplingRate.values[0];
    if (!(rate >= MIN_RATE && rate <= MAX_RATE))
        return fail(fault, FAULT_BAD_FILE, "its rate must be %d to %d Hz, not %g", MIN_RATE,
                    MAX_RATE, rate);
    if (!is_finite(&sofa->DataIR) || !is_finite(&sofa->SourcePosition) ||
        !is_finite(&sofa->DataDelay))
        return fail(fault, FAULT_BAD_FILE, "damaged: it holds numbers that are not finite");
    return true;
}

/* SOFA's axes are +x ahead, +y left, +z up. */
static vec3 position_of(const struct MYSOFA_HRTF *sofa, unsigned index) {
    const float *position = sofa->SourcePosition.values + 3 * index;
    return (vec3){-position[1], position[2], -position[0]};
}

static struct measurement measurement_of(const struct MYSOFA_HRTF *sofa, unsigned index) {
    const float *left = sofa->DataIR.values + (size_t)index * EARS * sofa->N;
    struct measurement measurement = {
        vec3_unit(position_of(sofa, index)), 0, {left, left + sofa->N}};
    if (sofa->DataDelay.elements > 0) {
        const float *delays = sofa->DataDelay.values + index * EARS % sofa->DataDelay.elements;
        measurement.lead =
            (delays[EAR_LEFT] - delays[EAR_RIGHT]) / sofa->DataSamplingRate.values[0];
    }
    return measurement;
}

static struct hrtf *design(struct MYSOFA_HRTF *sofa, int rate, struct fault *fault) {
    struct measurement *kept = malloc(sofa->M * sizeof *kept);
    if (!kept) {
        (void)fail_no_memory(fault);
        return NULL;
    }
    mysofa_tocartesian(sofa);
    float farthest = 0;
    for (unsigned i = 0; i < sofa->M; i++)
        farthest = fmaxf(farthest, vec3_length(position_of(sofa, i)));
    struct measurements set = {kept, 0, (int)sofa->N, sofa->DataSamplingRate.values[0]};
    for (unsigned i = 0; i < sofa->M; i++)
        if (vec3_length(position_of(sofa, i)) > FAR_SHARE * farthest)
            kept[set.count++] = measurement_of(sofa, i);

    struct hrtf *hrtf = NULL;
    if (set.count < MIN_DIRECTIONS)
        fault_format(fault, FAULT_BAD_FILE, "it has too few directions at any one distance");
    else
        hrtf = hrtf_design(&set, rate, fault);
    free(kept);
    return hrtf;
}

struct hrtf *sofa_read(int descriptor, int64_t size, const char *path, int rate,
                       struct fault *fault) {
    struct MYSOFA_HRTF *sofa = load(descriptor, size, fault);
    struct hrtf *hrtf = sofa && check(sofa, fault) ? design(sofa, rate, fault) : NULL;
    if (sofa) mysofa_free(sofa);
    if (!hrtf) fault_prefix(fault, "%s", path);
    return hrtf;
}

const char *sofa_default_path(char beside[OS_PATH_SIZE]) {
    static const char name[] = "default.sofa";
    *beside = '\0';
    if (os_program_file(beside, OS_PATH_SIZE - sizeof name))
        memcpy(beside + (os_path_name(beside) - beside), name, sizeof name);
    const char *const places[] = {beside, "/usr/share/libmysofa/default.sofa",
                                  "/usr/local/share/libmysofa/default.sofa"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (os_path_is_readable(places[i])) return places[i];
    return beside;
}
