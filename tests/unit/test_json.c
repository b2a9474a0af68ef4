#include <stdlib.h>

#include "base/numbers.h"
#include "protocol/codec.h"
#include "protocol/escape.h"
#include "protocol/json.h"
#include "protocol/schema.h"
#include "unit.h"

static struct wire_arena *arena;
static struct fault fault;

static void open_arena(void) {
    arena = wire_arena_create();
}

static void close_arena(void) {
    wire_arena_free(arena);
}

static const struct wire_value *parse(const char *text) {
    return wire_json_parse(arena, text, strlen(text), &fault);
}

static void expect_text(const struct wire_value *value, const char *text) {
    ck_assert_str_eq(wire_arena_text(arena, wire_data(value)), text);
}

START_TEST(reads_what_editors_save) {
    const struct wire_value *root =
        parse("\xef\xbb\xbf// top\r\n{\"path\": \"sounds\\new\\uh.wav\", /* , */\r\n"
              "\"url\": \"a//b /* c */\\\\\\u00e9\", \"list\": [1, 2, /* */ ], // end\r}");
    expect_text(wire_member(root, "path"), "sounds\\new\\uh.wav");
    expect_text(wire_member(root, "url"), "a//b /* c */\\\xc3\xa9");
    ck_assert_uint_eq(wire_count(wire_member(root, "list")), 2);
    expect_text(parse("\"caf\xe9\""), "caf\xc3\xa9");
    expect_text(wire_json_parse(arena, "\xff\xfe\"\0\xe9\0\"\0", 8, &fault), "\xc3\xa9");
    expect_text(wire_json_parse(arena, "\0\"\0\xe9\0\"", 6, &fault), "\xc3\xa9");
}
END_TEST

START_TEST(says_what_is_wrong_and_where) {
    static const char *const cases[][2] = {
        {"{\n/* \n */\"a\": 1,\n\"a\": 2}", "line 4: duplicate"},
        {"{\n\"volume\": 0,5\n}", "decimal comma"},
        {"{'a': 1}", "double quotes"},
        {"[,]", "line 1"},
        {"{} /* open", "line 1"},
        {" // nothing\n", "no JSON"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_ptr_null(parse(cases[i][0]));
        ck_assert_msg(strstr(fault.message, cases[i][1]), "%s", fault.message);
    }
}
END_TEST

START_TEST(sets_a_member_and_keeps_the_rest) {
    static const char *const cases[][2] = {
        {"{}", "{\n  \"in\": {\n    \"key\": [7]\n  }}"},
        {"{\"in\": null, \"key\": 1}", "{\"in\": {\n    \"key\": [7]\n  }, \"key\": 1}"},
        {"{\"in\": {\"a\": {\"key\": 1} // a\r\n}}",
         "{\"in\": {\"a\": {\"key\": 1}, // a\r\n    \"key\": [7]\r\n}}"},
        {"\xef\xbb\xbf{\"in\": {\"a\": 1,}}",
         "\xef\xbb\xbf{\"in\": {\"a\": 1,\n    \"key\": [7]}}"},
        {"{\"in\": {\"key\" : {\"b\": [1, \"}\"]} /* c */, \"z\": 2}}",
         "{\"in\": {\"key\" : [7] /* c */, \"z\": 2}}"},
        {"{\"in\": {\"keys\": 1, \"key\": null}}", "{\"in\": {\"keys\": 1, \"key\": [7]}}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct wire_writer out = {0};
        wire_put_raw(&out, cases[i][0], strlen(cases[i][0]));
        ck_assert(wire_json_set_member(&out, "in", "key", parse("[7]"), &fault));
        wire_put_raw(&out, "", 1);
        ck_assert_str_eq(out.data, cases[i][1]);
        wire_writer_free(&out);
    }
}
END_TEST

static void count_fault(void *count, const struct fault *found) {
    fault = *found;
    ++*(int *)count;
}

START_TEST(reports_every_bad_key_and_keeps_the_good) {
    struct wire_settings settings;
    int count = 0;
    ck_assert(!wire_decode_all(&wire_settings_type,
                               parse("{\"rate\": 1, \"block\": 64, \"limits\": {\"clints\": 2}}"),
                               &settings, arena, count_fault, &count));
    ck_assert_int_eq(count, 2);
    ck_assert_str_eq(fault.message, "limits.clints is not a known key; did you mean \"clients\"?");
    ck_assert(settings.rate == 48000 && settings.block == 64);
}
END_TEST

START_TEST(a_clone_outlives_its_arena) {
    struct wire_settings settings;
    ck_assert(wire_decode(&wire_settings_type,
                          parse("{\"device\": \"hdmi\", \"shared_scenes\": [\"a\", \"b\"]}"),
                          &settings, arena, &fault));
    struct wire_settings *clone = wire_clone(&wire_settings_type, &settings);
    close_arena();
    open_arena();
    ck_assert_str_eq(clone->device, "hdmi");
    ck_assert_str_eq(clone->shared_scenes.items[1], "b");
    free(clone);
}
END_TEST

START_TEST(escapes_all_that_could_steer_a_terminal) {
    static const char text[] = "\xc3\xa9\x1b[2J\n\xc2\x9b\xff";
    char out[64];
    ck_assert_str_eq(escape_text(out, sizeof out, text, strlen(text)),
                     "\xc3\xa9\\x1b[2J\\x0a\\xc2\\x9b\\xff");
    ck_assert_str_eq(escape_text(out, 6, text, strlen(text)), "\xc3\xa9");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, open_arena, close_arena);
    tcase_add_test(tests, reads_what_editors_save);
    tcase_add_test(tests, says_what_is_wrong_and_where);
    tcase_add_test(tests, sets_a_member_and_keeps_the_rest);
    tcase_add_test(tests, reports_every_bad_key_and_keeps_the_good);
    tcase_add_test(tests, a_clone_outlives_its_arena);
    tcase_add_test(tests, escapes_all_that_could_steer_a_terminal);
}
