#include "model/core/expiring_count.h"
#include "model/core/handles.h"
#include "unit.h"

static uint64_t take(struct handles *handles) {
    struct fault fault;
    ck_assert(handles_reserve(handles, 1, &fault));
    return handles_take(handles);
}

START_TEST(a_slot_whose_generations_are_spent_is_never_used_again) {
    struct handles handles;
    handles_init(&handles, 1);
    take(&handles);
    handles.slots[0].generation = 0x7fffffff;
    uint64_t last = (uint64_t)0x7fffffff << HANDLE_INDEX_BITS;
    ck_assert_uint_lt(last + HANDLE_MAX_SLOTS - 1, 1ull << 53);
    handles_retire(&handles, last);
    ck_assert_ptr_null(handles_slot(&handles, last));
    ck_assert_uint_eq(take(&handles) % HANDLE_MAX_SLOTS, 1);
    handles_destroy(&handles);
}
END_TEST

START_TEST(a_full_table_refuses) {
    struct handles handles;
    struct fault fault;
    handles_init(&handles, 1);
    take(&handles);
    ck_assert(!handles_reserve(&handles, HANDLE_MAX_SLOTS, &fault));
    ck_assert_int_eq(fault.code, FAULT_LIMIT);
    handles_destroy(&handles);
}
END_TEST

START_TEST(an_expiring_count_never_counts_too_few_and_keeps_up) {
    enum { STEPS = 5000, LONGEST = 20 };
    static size_t passing[STEPS + LONGEST + 1];
    struct random random = {7};
    struct expiring_count counter = {0};
    size_t truth = 0;
    for (uint64_t now = 0; now < STEPS; now++) {
        truth -= passing[now];
        expiring_count_advance(&counter, now);
        ck_assert_uint_ge(counter.count, truth);
        ck_assert_uint_le(counter.count, 2 * (size_t)LONGEST);
        uint64_t passes_at = now + 1 + random_below(&random, LONGEST);
        expiring_count_add(&counter, 1, passes_at);
        passing[passes_at]++, truth++;
    }
    expiring_count_advance(&counter, STEPS + LONGEST);
    ck_assert_uint_eq(counter.count, 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_slot_whose_generations_are_spent_is_never_used_again);
    tcase_add_test(tests, a_full_table_refuses);
    tcase_add_test(tests, an_expiring_count_never_counts_too_few_and_keeps_up);
}
