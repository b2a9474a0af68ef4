#include "media/decoder_process.h"

#include <stdlib.h>
#include <string.h>

#include "base/list.h"
#include "base/log.h"
#include "media/decoder.h"
#include "media/decoder_protocol.h"
#include "media/riff.h"
#include "media/sofa.h"
#include "media/sound_index.h"
#include "platform/sandbox.h"

struct process {
    struct decoder_memory *memory;
    struct link decoders;
    int descriptor; /* came with the request, and is closed after it unless a task takes it */
};

struct open_decoder {
    struct link link;
    uintptr_t file_id;
    struct sound_file *file;
    struct decoder *decoder;
};

static struct sound_file *take_file(struct process *process) {
    const struct decoder_memory *memory = process->memory;
    struct sound_file *file =
        sound_file_from_descriptor(process->descriptor, memory->request.size, memory->name);
    process->descriptor = -1;
    if (file) file->input.start = memory->request.offset;
    return file;
}

static bool decode_whole(struct sound_file *file, float *out, struct fault *fault) {
    struct decoder *decoder = decoder_create(file);
    if (!decoder) return fail_no_memory(fault);
    bool decoded = decoder_read(decoder, 0, out, file->format.frames, fault);
    decoder_free(decoder);
    return decoded;
}

static bool describe(struct sound_file *file, struct decoder_memory *memory, struct fault *fault) {
    const _Atomic bool never = false; /* the daemon cancels by killing the process */
    const struct decoder_request *request = &memory->request;
    const struct examination examination = {request->most_samples, &never, request->unrolls_loop,
                                            request->ambisonic};
    if (!sound_file_examine(file, &examination, fault)) return false;
    memory->answer.format = file->format;
    memory->answer.marker_count = riff_read_markers(&file->input, memory->markers);
    if (request->decodes_short && decoder_is_short(&file->format))
        return decode_whole(file, (float *)memory->data, fault);
    memory->answer.data_bytes = sound_index_pack(file, memory->data, sizeof memory->data);
    return memory->answer.data_bytes ||
           fail(fault, FAULT_BAD_FILE, "%s: it has too many seek points", file->name);
}

static bool examine(struct process *process, struct fault *fault) {
    struct sound_file *file = take_file(process);
    bool described = file ? describe(file, process->memory, fault) : fail_no_memory(fault);
    sound_file_release(file);
    return described;
}

static struct sound_file *share_or_take_file(struct process *process) {
    LIST_EACH(link, &process->decoders) {
        struct open_decoder *open = CONTAINER_OF(link, struct open_decoder, link);
        if (open->file_id == process->memory->request.file_id) return sound_file_retain(open->file);
    }
    struct sound_file *file = take_file(process);
    if (!file || sound_index_unpack(file, process->memory->data)) return file;
    sound_file_release(file);
    return NULL;
}

static bool open_decoder(struct process *process, struct fault *fault) {
    struct sound_file *file = share_or_take_file(process);
    struct decoder *decoder = file ? decoder_create(file) : NULL;
    struct open_decoder *open = decoder ? malloc(sizeof *open) : NULL;
    sound_file_release(file); /* the decoder has a reference */
    if (!open) {
        decoder_free(decoder);
        return fail_no_memory(fault);
    }
    *open = (struct open_decoder){
        .file_id = process->memory->request.file_id, .file = file, .decoder = decoder};
    list_append(&process->decoders, &open->link);
    process->memory->answer.decoder = (uintptr_t)open;
    return true;
}

static bool close_decoder(struct open_decoder *open) {
    list_remove(&open->link);
    decoder_free(open->decoder);
    free(open);
    return true;
}

static bool prepare_hrtf(struct process *process, struct fault *fault) {
    struct decoder_memory *memory = process->memory;
    struct hrtf *hrtf = sofa_read(process->descriptor, memory->request.size, memory->name,
                                  memory->request.rate, fault);
    if (!hrtf) return false;
    memcpy(memory->data, hrtf->leads, sizeof hrtf->leads);
    memcpy(memory->data + sizeof hrtf->leads, hrtf->filters,
           sizeof(float) * HRTF_POINTS * EARS * hrtf->taps);
    hrtf_destroy(hrtf);
    return true;
}

static bool serve(struct process *process, struct fault *fault) {
    struct decoder_memory *memory = process->memory;
    const struct decoder_request *request = &memory->request;
    struct open_decoder *open = (struct open_decoder *)request->decoder; /* NOLINT(*-int-to-ptr) */
    if (!open && process->descriptor < 0)
        return fail(fault, FAULT_LIMIT, "%s: its decoder is out of descriptors", memory->name);
    switch (request->task) {
    case DECODER_EXAMINE: return examine(process, fault);
    case DECODER_OPEN: return open_decoder(process, fault);
    case DECODER_PREPARE_HRTF: return prepare_hrtf(process, fault);
    case DECODER_CLOSE: return open && close_decoder(open);
    case DECODER_READ:
        return open && decoder_read(open->decoder, request->first, (float *)memory->data,
                                    request->frames, fault);
    }
    return false;
}

void decoder_process_run_if_asked(int argc, char **argv) {
    if (!os_sandbox_is_child(argc, argv)) return;
    int error;
    struct process process = {.memory = os_sandbox_enter(argv, &error)};
    struct decoder_answer *answer = &process.memory->answer;
    list_init(&process.decoders);
    log_into(answer->warning, sizeof answer->warning);
    for (;;) {
        process.descriptor = os_sandbox_await_call();
        process.memory->has_begun = true;
        *answer = (struct decoder_answer){0};
        if (error)
            fault_format(&answer->fault, FAULT_UNSUPPORTED,
                         "files are decoded only in a sandbox, which this system refuses: %s",
                         strerror(error));
        else if (serve(&process, &answer->fault))
            answer->fault.code = FAULT_NONE;
        os_close(&process.descriptor);
        os_sandbox_answer();
    }
}
