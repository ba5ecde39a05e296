/* Each rule of the IR, as a text that keeps it and one change that breaks it. */
#include "support/check.h"
#include "support/scratch.h"

/* In `text`, "<<right|wrong>>" marks the change. */
typedef struct Rule {
    const char *text, *message;
} Rule;

static void check_rules(const char *before, const char *after, const Rule *rules, size_t count)
{
    for (const Rule *rule = rules; rule < rules + count; rule++) {
        const char *text = formatted("weft-ir 1\n%s%s%s", before, rule->text, after);
        const char *open = strstr(text, "<<"), *bar = strchr(open, '|'), *close = strstr(bar, ">>");
        translated(formatted("%.*s%.*s%s", (int)(open - text), text, (int)(bar - open - 2), open + 2, close + 2),
                   WEFT_IR);
        assert_refused(formatted("%.*s%.*s%s", (int)(open - text), text, (int)(close - bar - 1), bar + 1, close + 2),
                       WEFT_INVALID, rule->message);
    }
}

#define LOOP(initializer, body, continuing) "loop ^l {" initializer "} {" body "} {" continuing "}"

static void control_flow_rules(void **state)
{
    (void)state;
    static const Rule rules[] = {
        {"if ^a <<%b|%i>> { exit ^a } { exit ^a }", "'if' has the wrong operand"},
        {"if ^a %b { exit ^a } <<{ exit ^a }|>>", "'if' has the wrong number of blocks"},
        {"if ^a %b <<|default>> { exit ^a } { exit ^a }", "cannot have cases"},
        {"scope ^a { keep @s <<exit ^a|>> }", "'keep' cannot end a block"},
        {"scope ^a { exit ^a <<|exit ^a>> }", "'exit' must end its block"},
        {"scope ^a { exit ^a } scope ^c { exit <<^c|^a>> }", "is not inside its target"},
        {"scope ^a { exit <<^a|>> }", "needs a target"},
        {"scope ^a { <<exit|continue>> ^a }", "needs a loop as its target"},
        {"scope ^a { <<|%x: u32 =>> exit ^a }", "has no value"},
        {"%r: u32 = scope ^a { exit ^a <<, %i|>> }", "wrong number of values"},
        {"%r: u32 = scope ^a { exit ^a, <<%i|%b>> }", "value of the wrong type"},
        {"scope ^a { %x: u32 = not %i exit ^a } %y: u32 = not <<%i|%x>>", "not in scope"},
        {"scope ^a <<|(%x: u32)>> { exit ^a }", "must start a loop's body"},
        {"<<|%x: u32, %y: u32 =>> keep @s", "must follow what it is a result of"},
        {"switch ^a <<%i|%f>> default { exit ^a }", "'switch' has the wrong operand"},
        {"switch ^a %i <<default|>> case u32(1) { exit ^a }", "exactly one default"},
        {"switch ^a %i default { exit ^a } <<case u32(1)|>> { exit ^a }", "a block with no case"},
        {"switch ^a %i default case u32(1), <<u32(2)|u32(1)>> { exit ^a }", "a case twice"},
        {"switch ^a %i default case <<u32(1)|i32(1)>> { exit ^a }", "constant cases of its selector's type"},
        {"switch ^a %i default case <<u32(1)|%i>> { exit ^a }", "constant cases"},
        {LOOP("next ^l", "<<continue|next>> ^l", "next ^l"), "must end its loop's continuing block"},
        {LOOP("<<next ^l|break_if [0] ^l, %b>>", "exit ^l", "next ^l"), "must end its loop's continuing block"},
        {LOOP("next ^l", "exit ^l", "<<next|exit>> ^l"), "cannot leave an initializer or a continuing"},
        {LOOP("<<next ^l|return>>", "exit ^l", "next ^l"), "cannot leave an initializer or a continuing"},
        {LOOP("next ^l", "exit ^l", "break_if [0] ^l, <<%b|%i>>"), "needs a condition"},
        {LOOP("next ^l", "exit ^l", "break_if <<[0]|[4294967295]>> ^l, %b"), "needs a condition"},
        {LOOP("%x: u32 = not %i next ^l", "%y: u32 = not %x continue ^l", "%z: u32 = not <<%x|%y>> next ^l"),
         "not in scope"},
        {"scope ^a { return <<|%i>> }", "'return' has the wrong operand"},
        {"call &g <<%i|%i, %i>>", "does not match its function"},
        {"call &g <<%i|%f>>", "an argument of the wrong type"},
        {"call <<&g|&f>> %i", "'&f' has not been defined"},
        {"<<%x|%i>>: u32 = not %i", "'%i' is already defined"},
        {"%7: u32 = not %i  <<%07|%7>>: u32 = not %i", "'%7' is already defined"},
        {"%4294967303: u32 = not %i  %x: u32 = not <<%4294967303|%7>>", "'%7' has not been defined"},
        {"%x: u32 = <<not %i|undef>>", "cannot be in a block"},
    };
    check_rules("@s: ptr<private, u32, read_write> = global fn &g (%x: u32) -> void { return }\n"
                "fn &f (%b: bool, %i: u32, %f: f32) -> void {\n",
                "\nreturn }", rules, COUNT_OF(rules));
}

static void type_rules(void **state)
{
    (void)state;
    static const char wrong[] = "has the wrong types";
    static const Rule rules[] = {
        {"%x: u32 = add %i, <<%i|%f>>", wrong},
        {"%x: <<u32|i32>> = add %i, %i", wrong},
        {"%x: u32 = add %i <<, %i|>>", wrong},
        {"%x: u32 = <<not|sqrt>> %i", wrong},
        {"%x: u32 = <<div|mul>>.defined %i, %i", "no edge cases to define"},
        {"scope ^a { exit<<|.defined>> ^a }", "no edge cases to define"},
        {"%x: vec3<f32> = swizzle <<[yyx]|[yy]>> %v", "a letter for each component"},
        {"call &bytes <<@o|@a>>", "only if it is opaque"},
        {"%x: f32 = dot <<%v, %v|%f, %f>>", wrong},
        {"%x: vec2<f32> = <<reflect|cross>> %v, %v", wrong},
        {"%x: vec3<f32> = construct %v, <<%f|%v>>", wrong},
        {"%x: vec2<f32> = splat <<%f|%i>>", wrong},
        {"%x: f32 = extract <<[1]|[2]>> %v", wrong},
        {"%x: vec2<f32> = insert [0] %v, <<%f|%i>>", wrong},
        {"%x: f32 = index %v, <<%i|%f>>", wrong},
        {"%x: vec2<f32> = swizzle <<[yx]|[zx]>> %v", wrong},
        {"%x: u32 = convert <<%f|%v>>", wrong},
        {"%x: <<u32|u64>> = bitcast %f", wrong},
        {"%x: vec3<f32> = matrix_mul <<%v, %m|%m, %v>>", wrong},
        {"%x: <<mat2x3|mat3x2>><f32> = transpose %m", wrong},
        {"%x: <<u32|f32>> = load @w", wrong},
        {"store <<@w|@r>>, %i", wrong},
        {"%x: u32 = <<load|uniform_load>> @r", wrong},
        {"%x: u32 = atomic_add <<@w|@r>>, %i", wrong},
        {"%x: u32, %y: <<bool|u32>> = atomic_try_exchange @w, %i, %i", "the old value and a bool"},
        {"%x: u32 = array_length <<@a|@w>>", wrong},
        {"%x: ptr<storage, u8, <<read|read_write>> > = access @a, %i", wrong},
        {"%x: ptr<private, u32, read_write> = access @s, <<u32(0)|%i>>", wrong},
        {"%x: ptr<private, u32, read_write> = access @s, <<u32(0)|u32(1)>>", wrong},
        {"%x: ptr<storage, u32, read> = view <<@o|@a>>, %i", wrong},
        {"%x: vec4<f32> = sample <<[sampler coordinate] %t, %s|[coordinate] %t>>, %v", wrong},
        {"%x: vec4<f32> = sample [sampler coordinate] %t, %s, <<%v|%f>>", wrong},
        {"%x: vec4<f32> = sample [sampler coordinate <<bias|level>>] %t, %s, %v, %f", wrong},
        {"%x: u32 = <<image_levels|image_layers>> [] %t", wrong},
        {"%x: ptr<function, <<u32|sampler>>, read_write> = var", "cannot have this type"},
        {"%x: <<ptr<function, u32, read_write>|u32>> = var", "one pointer into the function space"},
    };
    check_rules("$s = struct size 4 align 4 { u32 offset 0 } @s: ptr<private, $s, read_write> = global\n"
                "@w: ptr<storage, u32, read_write> = global group 0 binding 0\n"
                "@r: ptr<storage, u32, read> = global group 0 binding 1\n"
                "@a: ptr<storage, array<u8>, read> = global group 0 binding 2\n"
                "@o: ptr<storage, array<u8>, read> = global.opaque group 0 binding 3\n"
                "fn &bytes (%p: ptr<storage, array<u8>, read>) -> void { return }\n"
                "fn &f (%i: u32, %f: f32, %v: vec2<f32>, %m: mat3x2<f32>, %t: image<d2, f32>, %s: sampler) -> void {\n",
                "\nreturn }", rules, COUNT_OF(rules));
}

#define VOID_FUNCTION "fn &f () -> void { return } "

static void module_rules(void **state)
{
    (void)state;
    static const Rule rules[] = {
        {"@x: ptr< <<private|function>>, u32, read_write> = global", "needs the type of an address"},
        {"@x: ptr<immediate, <<u32|bool>>, read> = global", "cannot hold this type in this space"},
        {"@x: ptr<private, array<u32 <<, 2|>> >, read_write> = global", "cannot hold this type in this space"},
        {"@x: ptr<private, u32, read_write> = global initially <<u32|i32>>(1)", "cannot have this initializer"},
        {"@x: ptr< <<workgroup|private>>, u32, read_write> = global.zeroed", "zeroed only in workgroup memory"},
        {"@x: ptr<workgroup, <<array<u8, 4>|u32>>, read_write> = global.opaque", "opaque only as an array"},
        {"@x: ptr<private, u32, <<read_write|read>> > = global", "does not have this access mode"},
        {"@x: u32 = override id 0 initially <<u32|f32>>(1)", "a default of its own type"},
        {"@x: <<u32|vec2<u32> >> = override id 0", "must be a scalar"},
        {"@x: array<u32, 2> = composite u32(1) <<, u32(2)|>>", "cannot be a module-level value"},
        {"@x: f32 = <<neg|dpdx [any]>> f32(1)", "cannot be a module-level value"},
        {"@x: array<u32, <<1|0>> > = zero", "cannot be empty"},
        {"@x: array<u32, 2, stride <<4|3>> > = zero", "less than the element's size"},
        {"@x: u8 = not u8(<<255|256>>)", "does not fit its type"},
        {"@x: i8 = not i8(<<-128|128>>)", "does not fit its type"},
        {"@x: f16 = neg f16(<<65504|70000>>)", "does not fit its type"},
        {"@x: mat2x2< <<f32|i32>> > = zero", "cannot be used here"},
        {"$s = struct size 4 align <<4|3>> { u32 offset 0 }", "a power of two"},
        {"$s = struct size 8 align 4 { <<u32|array<u32> >> offset 0 u32 offset 4 }", "must be the last member"},
        {"$s = struct size 4 align 4 { <<u32|sampler>> offset 0 }", "a member cannot have this type"},
        {"$s = struct \"<<\\41|\\00>>\" size 4 align 4 { u32 offset 0 }", "other than 00"},
        {"fn &f (%x: image< <<d2|d3>>, f32 arrayed>) -> void { return }", "cannot have layers"},
        {"fn &f (%x: image< <<d2|cube>>, f32 multisampled>) -> void { return }", "cannot be multisampled"},
        {"fn &f (%x: image< <<cube|subpass>>, f32 combined>) -> void { return }", "cannot carry a sampler"},
        {"fn &f (%x: image< <<d2|subpass>>, u32 storage, r32uint, read>) -> void { return }", "cannot be for storage"},
        {"fn &f (%x: image<d2, <<f32|u32>> external>) -> void { return }", "a plain 2D one of f32"},
        {"fn &f (%x: image<d2, f32 external <<|depth>> >) -> void { return }", "a plain 2D one of f32"},
        {"fn &f (%x: image<d2, <<u32|f32>> storage, r32uint, read>) -> void { return }", "another scalar type"},
        {"fn &f (%x: ptr< <<storage|function>>, array<f32>, read_write>) -> void { return }", "cannot have this type"},
        {"fn &f (%x: ptr<private, array<f32 <<, 2|>> >, read_write>) -> void { return }", "cannot have this type"},
        {"fn &f (%x: ptr<private, <<bool|sampler>>, read_write>) -> void { return }", "cannot have this type"},
        {"fn &f (%x: ptr<uniform, <<u32|bool>>, read>) -> void { return }", "cannot have this type"},
        {"fn &f () -> void { <<return|>> }", "must end with a terminator"},
        {"fn &f () -> <<u32|sampler>> { unreachable }", "cannot return this type"},
        {"fn &f (<<|%x: u32>>) -> void { return } entry vertex \"v\" &f", "no parameters and no result"},
        {VOID_FUNCTION "entry vertex \"v\" &f <<|entry fragment \"f\" &f>>", "a function of its own"},
        {VOID_FUNCTION "entry compute \"c\" &f workgroup_size u32(1), u32(1), <<u32|i32>>(1)", "three positive u32s"},
        {VOID_FUNCTION "entry compute \"c\" &f workgroup_size u32(1), u32(1), u32(<<1|0>>)", "three positive u32s"},
        {VOID_FUNCTION "entry vertex \"v\" &f subgroup_size <<u32|f32>>(4)", "its subgroup size"},
        {VOID_FUNCTION "fn &g () -> void { return } entry vertex \"v\" &f entry <<fragment|vertex>> \"v\" &g",
         "name and stage of another"},
        {"@x: u32 = <<zero|undef>> @y: u32 = override id 0 initially @x", "a default of its own type"},
        {"@n: u32 = <<override id 0|zero>> @x: array<u32, @n> = zero", "that overrides decide"},
        {"@n: u32 = override id 0 @x: array<u32, <<2|@n>> > = zero @y: u32 = index @x, @n",
         "cannot be a module-level value"},
        {"$s = struct size 8 align 4 { u32 offset <<4|8>> }", "past its struct's size"},
        {"fn &f (%p: ptr<handle, array<sampler <<, 2|>> >, read>) -> void { %x: ptr<handle, sampler, read> = "
         "access.defined %p, u32(1) return }",
         "wrong types"},
        {"fn &f (%t: image< <<d2|subpass>>, f32 multisampled>) -> void { %x: vec4<f32> = image_load.defined "
         "[coordinate sample] %t, vec2<u32>(0, 0), u32(0) return }",
         "wrong types"},
        {"fn &f (%t: image<d2, f32 <<depth|external>> >, %s: sampler, %c: vec2<f32>) -> void {"
         " %x: f32 = sample [sampler coordinate compare] %t, %s, %c, f32(0) return }",
         "wrong types"},
        {"$b = struct size 4 align 4 { u32 offset 0 } @b: ptr<storage, array<$b>, read> = global.arrayed group 0 "
         "binding 9"
         " fn &f (%i: u32) -> void { %p: ptr<storage, $b, read> = access<<|.defined>> @b, %i return }",
         "wrong types"},
        {"fn &f (%t: image< <<d3|cube>>, u32 storage, r32uint, read>) -> void { %x: vec4<u32> = image_load.defined "
         "[coordinate] %t, vec3<u32>(0, 0, 0) return }",
         "wrong types"},
        {"fn &f (%t: image<d2, f32 combined <<|arrayed>> >) -> void { %x: vec4<f32> = sample_clamped [coordinate] %t, "
         "vec2<f32>(0, 0) return }",
         "wrong types"},
        {VOID_FUNCTION "fn &g () -> void { call &f return } entry vertex \"v\" <<&g|&f>>", "go to an entry point"},
        {"@x: ptr<private, u32, read_write> = global " VOID_FUNCTION "entry vertex \"v\" &f <<|interface @x>>",
         "only inputs and outputs"},
    };
    check_rules("", "", rules, COUNT_OF(rules));
}

#define INPUT(name, type, place) "@" name ": ptr<input, " type ", read> = global " place " "
#define ENTRY(code, stage) "fn &f () -> void { " code " return } entry " stage " \"e\" &f "
#define ONE_INVOCATION "workgroup_size u32(1), u32(1), u32(1) "

static void stage_rules(void **state)
{
    (void)state;
    static const Rule rules[] = {
        {INPUT("x", "<<u32|f32>>", "builtin subgroup_size"), "'subgroup_size' is a builtin of the wrong type"},
        {INPUT("x", "u32", "builtin vertex_index") ENTRY("%x: u32 = load @x", "<<vertex|fragment>>") "interface @x",
         "'vertex_index' is a variable of another stage"},
        {INPUT("x", "u32", "builtin vertex_index") ENTRY("<<|%x: u32 = load @x>>", "fragment") "interface @x",
         "a variable of another stage"},
        {INPUT("x", "u32", "location 0") ENTRY("<<|%x: u32 = load @x>>", "compute") ONE_INVOCATION "interface @x",
         "a variable of another stage"},
        {"@x: ptr<workgroup, u32, read_write> = global " ENTRY("<<|%x: u32 = load @x>>", "vertex"),
         "a variable of another stage"},
        {INPUT("x", "u32", "location 0") ENTRY("%x: u32 = load @x", "vertex") "<<interface @x|>>", "does not list it"},
        {"fn &g () -> void { discard return } " ENTRY("call &g", "<<fragment|vertex>>"),
         "'discard' is an operation of another stage"},
        {ENTRY("%x: f32 = dpdx [fine] f32(1)", "<<fragment|vertex>>"), "'dpdx' is an operation of another stage"},
        {ENTRY("barrier [<<|wait_workgroup>> storage]", "fragment"), "an operation of another stage"},
        {ENTRY("", "<<fragment|vertex>>") "mode depth_less", "a mode of another stage"},
        {ENTRY("", "compute") "workgroup_size u32(65536), u32(<<65535|65536>>), u32(1)", "more invocations"},
        {INPUT("x", "<<i32|f32>>", "builtin vertex_index") ENTRY("", "vertex") "interface @x", "the wrong type"},
        {INPUT("x", "<<array<f32, 2>|f32>>", "builtin clip_distances") ENTRY("", "fragment") "interface @x",
         "the wrong type"},
        {INPUT("x", "<<array<f32, 3>|f32>>", "location 0") ENTRY("", "geometry") "interface @x", "for each vertex"},
        {INPUT("x", "u32", "builtin vertex_index") INPUT("y", "u32", "builtin <<instance_index|vertex_index>>")
             ENTRY("", "vertex") "interface @x, @y",
         "listed twice"},
        {INPUT("x", "<<u32|bool>>", "location 0") ENTRY("", "vertex") "interface @x", "made of numbers"},
        {INPUT("x", "f32", "location 0") ENTRY("", "vertex") "interface @x<<|, @x>>", "shares a location"},
        {INPUT("x", "array<vec3<f64>, 2>", "location 0") INPUT("y", "f32", "location 3 component <<2|1>>")
             ENTRY("", "vertex") "interface @x, @y",
         "shares a location"},
        {INPUT("x", "f32", "location 0 <<|blend_source 0>>") ENTRY("", "fragment") "interface @x", "a blend source"},
        {INPUT("x", "vec2<f32>", "location 0 component <<2|3>>") ENTRY("", "vertex") "interface @x", "does not fit"},
    };
    check_rules("", "", rules, COUNT_OF(rules));
}

static void a_huge_value_is_past_the_limit(void **state)
{
    (void)state;
    assert_refused("weft-ir 1 @x: array<u32, 500000000> = zero", WEFT_LIMIT, "the most outside a buffer");
    assert_refused("weft-ir 1 @x: ptr<private, array<u32, 500000000>, read_write> = global", WEFT_LIMIT,
                   "the most outside a buffer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(control_flow_rules),
        cmocka_unit_test(type_rules),
        cmocka_unit_test(module_rules),
        cmocka_unit_test(stage_rules),
        cmocka_unit_test(a_huge_value_is_past_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
