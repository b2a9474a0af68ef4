/* Wavefront OBJ: its vertices, its faces and the names of their materials. A statement that may
 * hold a surface is either understood or refused with its line. */
#include <ctype.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "common/output.h"
#include "platform/text.h"
#include "protocol/text_file.h"
#include "rooms/level_formats.h"
#include "rooms/polygon.h"

#define BLANKS " \t\v\f"

struct obj {
    struct mesh *mesh;
    struct wire_writer vertices;  /* vec3, of the whole file */
    struct wire_writer corners;   /* vec3, of one face */
    struct wire_writer statement; /* the current one */
    long long vertices_so_far;
    size_t line, odd_faces, first_odd_line;
};

/* Editors leave no-break spaces, and joined files have byte order marks within them. */
static void blank_invisibles(char *text) {
    static const char *const INVISIBLE[] = {"\xc2\xa0", "\xef\xbb\xbf", "\xe2\x80\x8b", "\x1a"};
    for (; *text; text++)
        for (size_t i = 0; i < COUNT_OF(INVISIBLE); i++)
            if (*text == *INVISIBLE[i] && !strncmp(text, INVISIBLE[i], strlen(INVISIBLE[i])))
                memset(text, ' ', strlen(INVISIBLE[i]));
}

/* In a material's name, such as "Material #25", a # starts a comment only as a word of its own. */
static size_t size_before_comment(const char *line) {
    bool is_name = !strncmp(line + strspn(line, BLANKS), "usemtl", 6);
    size_t size = strcspn(line, "#\n");
    while (is_name && line[size] == '#' && !isspace((unsigned char)line[size + 1]))
        size += 1 + strcspn(line + size + 1, "#\n");
    while (size && strchr(BLANKS, line[size - 1])) size--;
    return size;
}

/* Copies one statement without its comment, joining lines that end in a backslash. Returns the
 * text after it. */
static const char *take_statement(struct obj *obj, const char *text) {
    wire_writer_rewind(&obj->statement, 0);
    for (bool continues = true; continues && *text; obj->line++) {
        size_t size = size_before_comment(text);
        continues = size && text[size - 1] == '\\';
        wire_put_raw(&obj->statement, text, size - continues);
        if (continues) wire_put_raw(&obj->statement, " ", 1);
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    wire_put_raw(&obj->statement, "", 1);
    return text;
}

/* Ends the next word with a NUL. It is empty at the end of the statement. */
static char *take_word(char **rest) {
    char *word = *rest + strspn(*rest, BLANKS), *end = word + strcspn(word, BLANKS);
    *rest = end + (*end != 0);
    *end = 0;
    return word;
}

/* A weight or a colour may follow the coordinates. */
static bool read_vertex(struct obj *obj, char *rest, struct fault *fault) {
    float at[3];
    for (int axis = 0; axis < 3; axis++) {
        char *word = take_word(&rest), *comma = strchr(word, ','), *end;
        if (!*word) return fail(fault, FAULT_BAD_FILE, "a vertex needs three numbers");
        if (comma) *comma = '.'; /* some exporters write numbers as their user's language does */
        at[axis] = strtof(word, &end);
        if (comma) *comma = ',';
        if (*end) return fail(fault, FAULT_BAD_FILE, "\"%.40s\" is not a number", word);
    }
    wire_put_raw(&obj->vertices, at, sizeof at);
    return !obj->vertices.failed || fail_no_memory(fault);
}

/* A corner is VERTEX[/TEXTURE[/NORMAL]]. A negative number counts back from the latest vertex. */
static bool read_corner(struct obj *obj, const char *word, struct fault *fault) {
    char *end;
    long long number = strtoll(word, &end, 10);
    long long count = (long long)(obj->vertices.size / sizeof(vec3));
    if (end == word || (*end && *end != '/') || end[strspn(end, "/+-0123456789")])
        return fail(fault, FAULT_BAD_FILE, "\"%.40s\" is not the number of a vertex", word);
    long long index = number < 0 ? obj->vertices_so_far + number : number - 1;
    if (index < 0 || index >= count)
        return fail(fault, FAULT_BAD_FILE, "there is no vertex %lld: they are 1 to %lld", number,
                    number < 0 ? obj->vertices_so_far : count);
    const vec3 *vertex = (const vec3 *)obj->vertices.data + index;
    if (!vec3_is_finite(*vertex))
        return fail(fault, FAULT_BAD_FILE, "vertex %lld is not at a finite position", index + 1);
    wire_put_raw(&obj->corners, vertex, sizeof *vertex);
    return !obj->corners.failed || fail_no_memory(fault);
}

static bool read_face(struct obj *obj, char *rest, struct fault *fault) {
    wire_writer_rewind(&obj->corners, 0);
    int count = 0;
    for (const char *word; *(word = take_word(&rest)); count++) {
        if (count == POLYGON_MOST_CORNERS)
            return fail(fault, FAULT_LIMIT, "a face has at most %d corners", POLYGON_MOST_CORNERS);
        if (!read_corner(obj, word, fault)) return false;
    }
    bool is_odd = count < 3;
    if (!is_odd && !polygon_add(obj->mesh, (const vec3 *)obj->corners.data, count, &is_odd, fault))
        return false;
    if (is_odd && !obj->odd_faces++) obj->first_odd_line = obj->line;
    return true;
}

static bool is_face(const char *keyword) {
    return !os_strcasecmp(keyword, "f") || !os_strcasecmp(keyword, "fo");
}

/* Exporters add statements of their own, so an unknown one is passed over, unless it looks like a
 * damaged vertex or face. */
static bool check_other(const char *keyword, struct fault *fault) {
    if (!strcmp(keyword, "surf"))
        return fail(fault, FAULT_UNSUPPORTED, "\"surf\" is a curved surface; export it as a mesh");
    if (!strcmp(keyword, "call"))
        return fail(fault, FAULT_UNSUPPORTED, "\"call\" includes a file; export all as one file");
    const char *start = keyword + strspn(keyword, "\"'");
    bool is_damaged = *start && strchr("vVfF", *start) && !isalpha((unsigned char)start[1]);
    return !is_damaged || fail(fault, FAULT_BAD_FILE,
                               "\"%.40s\" is not a statement; write v or f, then a space", keyword);
}

/* The first pass collects the vertices, since a face may name one that comes later. */
static bool read_statement(struct obj *obj, bool is_first_pass, struct fault *fault) {
    if (obj->statement.failed) return fail_no_memory(fault);
    char *rest = obj->statement.data;
    const char *keyword = take_word(&rest);
    if (!os_strcasecmp(keyword, "v")) {
        obj->vertices_so_far++;
        return !is_first_pass || read_vertex(obj, rest, fault);
    }
    if (is_face(keyword)) return is_first_pass || read_face(obj, rest, fault);
    if (!is_first_pass && !os_strcasecmp(keyword, "usemtl"))
        mesh_use_material(obj->mesh, wire_bytes_of(rest + strspn(rest, BLANKS)));
    return check_other(keyword, fault);
}

static bool read_pass(struct obj *obj, const char *text, bool is_first_pass, struct fault *fault) {
    obj->line = 0;
    obj->vertices_so_far = 0;
    while (*text) {
        size_t line = obj->line + 1;
        text = take_statement(obj, text);
        if (!read_statement(obj, is_first_pass, fault))
            return fault_prefix(fault, "line %zu", line), false;
    }
    return true;
}

bool level_read_obj(struct mesh *mesh, const char *path, struct wire_bytes file,
                    struct fault *fault) {
    struct wire_writer text = {0};
    struct obj obj = {.mesh = mesh};
    bool is_read = text_normalise(&text, file.data, file.size, fault);
    if (is_read) blank_invisibles(text.data);
    is_read = is_read && read_pass(&obj, text.data, true, fault) &&
              read_pass(&obj, text.data, false, fault);
    if (is_read && obj.odd_faces)
        complain("%s: line %zu: the face crosses itself or has under three corners (%zu in all)",
                 path, obj.first_odd_line, obj.odd_faces);
    wire_writer_free(&text);
    wire_writer_free(&obj.vertices);
    wire_writer_free(&obj.corners);
    wire_writer_free(&obj.statement);
    return is_read;
}
