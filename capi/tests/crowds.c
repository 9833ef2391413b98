// Contacts, sizes, platforms, room and separation must give the bits of answers/crowds.rs.

#include <stdlib.h>

#include "check.h"
#include "table.h"
#include "tests.h"

enum { COUNT = 549 };

static const groundline_character person = {.struct_size = sizeof person, .radius = 0.3f, .height = 1.8f};

static void test_riders(const groundline_ground *terrain, layout layout) {
    table t = table_new("crowd", "riders", layout, COUNT, 0);
    groundline_motions motions = {
        .struct_size = sizeof motions, .count = COUNT,
        .position = {in_place(&t, "x", "x"), in_place(&t, "y", "y"), in_place(&t, "z", "z"), stride(&t, 4)},
        .displacement = IN3(&t, "dx", "dy", "dz"), .radii = IN(&t, "radii"), .heights = IN(&t, "statures"),
        .carry = IN3(&t, "qx", "qy", "qz"), .contact_normal = OUT3(&t, "nx", "ny", "nz"),
        .contact_layer = OUT(&t, "contact_layer", 4), .contact_object = OUT(&t, "contact_object", 4)};
    REFUSED(groundline_advance(terrain, &person, &motions, NULL), SETTING, "layer column");
    motions.layer = (groundline_u32s_mut){(uint32_t *)in_place(&t, "platforms", "layer"), stride(&t, 4)};
    size_t hindered;
    OK(groundline_advance(terrain, &person, &motions, &hindered));
    expect_table(&t, hindered);
}

static groundline_bodies bodies_in(table *t) {
    const groundline_bodies bodies = {
        .struct_size = sizeof bodies, .count = COUNT, .position = IN3(t, "x", "y", "z"), .radii = IN(t, "radii")};
    return bodies;
}

static void test_room(const groundline_ground *terrain, layout layout) {
    table t = table_new("crowd", "room", layout, COUNT, 0);
    const groundline_bodies bodies = bodies_in(&t);
    size_t cramped;
    REFUSED(groundline_has_room(terrain, &person, &bodies, (groundline_bytes_mut){0}, NULL), POINTER, "`room` is null");
    OK(groundline_has_room(terrain, &person, &bodies, (groundline_bytes_mut)OUT(&t, "room", 1), &cramped));
    CHECK(cramped > 0 && cramped < COUNT);
    expect_table(&t, cramped);
}

static void test_separation(groundline_separation *separation, const char *query, int weighed, layout layout) {
    table t = table_new("crowd", query, layout, COUNT, 0);
    groundline_bodies bodies = bodies_in(&t);
    const groundline_vectors_mut moves = {in_place(&t, "dx", "dx"), input(&t, "dy"), in_place(&t, "dz", "dz"), stride(&t, 4)};
    REFUSED(groundline_push_apart(separation, &bodies, moves, NULL), POINTER, "`heights` is null");
    bodies.heights = (groundline_floats){&person.height, 0};
    if (weighed) bodies.weights = (groundline_floats)IN(&t, "statures");

    groundline_separation *small;
    OK(groundline_separation_new(COUNT - 1, &small));
    REFUSED(groundline_push_apart(small, &bodies, moves, NULL), SETTING, "capacity is 548");
    REFUSED(groundline_push_apart(NULL, &bodies, moves, NULL), POINTER, "`separation` is null");
    OK(groundline_separation_free(small));

    size_t pushed;
    OK(groundline_push_apart(separation, &bodies, moves, &pushed));
    CHECK(pushed > 0 && pushed < COUNT);
    expect_table(&t, pushed);
}

void test_crowds(const groundline_ground *terrain) {
    groundline_separation *separation;
    REFUSED(groundline_separation_new((size_t)-1, &separation), SETTING, "2^24");
    OK(groundline_separation_new(COUNT, &separation));
    for (layout layout = ARRAYS; layout <= STRUCTS; layout++) {
        test_riders(terrain, layout);
        test_room(terrain, layout);
        test_separation(separation, "weighed", 1, layout);
        test_separation(separation, "alike", 0, layout);
    }
    const groundline_bodies nobody = GROUNDLINE_DESCRIPTOR(groundline_bodies);
    OK(groundline_push_apart(separation, &nobody, (groundline_vectors_mut){0}, NULL));
    OK(groundline_separation_free(separation));
    OK(groundline_separation_free(NULL));
}
