/* The deepest and the longest SPIR-V, DXBC and RDNA code fits a small thread's stack, and deeper is refused. */
#include "base/limits.h"
#include "stack/small_stack.h"

/* A walk that recursed along a chain this long, with the smallest of frames, would not fit. */
enum { LONG = IS_STACK_PROMISED ? 12000 : 600, SLACK = 6 };

#define assert_stops_near(shape, limit) \
    (assert_int_equal(on_small_stack(shape((limit)-SLACK)), WEFT_OK), \
     assert_int_equal(on_small_stack(shape((limit) + SLACK)), WEFT_LIMIT))

/* The code starts in a block, with a number in %v0 and a bool in %c, and ends in one. */
static weft_source spirv(const char *declarations, const char *code)
{
    save_text("a.spvasm",
              formatted("OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %%main \"main\" "
                        "OpExecutionMode %%main LocalSize 1 1 1 OpDecorate %%block Block "
                        "OpMemberDecorate %%block 0 Offset 0 OpDecorate %%b DescriptorSet 0 OpDecorate %%b Binding 0 "
                        "%%void = OpTypeVoid %%fn = OpTypeFunction %%void %%bool = OpTypeBool %%t0 = OpTypeInt 32 0 "
                        "%%block = OpTypeStruct %%t0 %%bp = OpTypePointer StorageBuffer %%block "
                        "%%wp = OpTypePointer StorageBuffer %%t0 %%b = OpVariable %%bp StorageBuffer "
                        "%%zero = OpConstant %%t0 0 %%k0 = OpConstant %%t0 1 %s "
                        "%%main = OpFunction %%void None %%fn %%start = OpLabel %%p0 = OpAccessChain %%wp %%b %%zero "
                        "%%v0 = OpLoad %%t0 %%p0 %%c = OpIEqual %%bool %%v0 %%k0 %s OpReturn OpFunctionEnd",
                        declarations, code));
    Outcome made = shell("spirv-as --target-env spv1.3 a.spvasm -o -");
    if (made.status)
        fail_msg("%s", made.err.data);
    return (weft_source){.data = made.out.data, .size = made.out.size};
}

static weft_source spirv_nest(const char *open, const char *close, uint32_t depth)
{
    const char *closes = "";
    for (uint32_t i = 1; i <= depth; i++)
        closes = formatted("%s %s", replaced(close, "#", formatted("%u", i)), closes);
    return spirv("", formatted("%s OpStore %%p0 %%zero %s", chain(open, depth), closes));
}

static weft_source spirv_ifs(uint32_t depth)
{
    return spirv_nest("%v# = OpLoad %t0 %p0 %c# = OpIEqual %bool %v# %v~ OpSelectionMerge %m# None "
                      "OpBranchConditional %c# %then# %m# %then# = OpLabel OpStore %p0 %k0 ",
                      "OpBranch %m# %m# = OpLabel", depth);
}

static weft_source spirv_loops(uint32_t depth)
{
    return spirv_nest("OpBranch %h# %h# = OpLabel OpLoopMerge %m# %next# None OpBranch %body# %body# = OpLabel ",
                      "OpBranch %next# %next# = OpLabel OpBranchConditional %c %h# %m# %m# = OpLabel", depth);
}

static weft_source spirv_switches(uint32_t depth)
{
    return spirv_nest("OpSelectionMerge %m# None OpSwitch %v0 %m# # %case# %case# = OpLabel ",
                      "OpBranch %m# %m# = OpLabel", depth);
}

static weft_source spirv_types(uint32_t depth)
{
    return spirv(formatted("%s %%pp = OpTypePointer Private %%t%u %%deep = OpVariable %%pp Private %%k%u",
                           chain("%t# = OpTypeStruct %t~ %k# = OpConstantComposite %t# %k~ ", depth), depth, depth),
                 formatted("%%all = OpLoad %%t%u %%deep %%v = OpCompositeExtract %%t0 %%all %s OpStore %%p0 %%v", depth,
                           repeated("0 ", depth)));
}

static weft_source spirv_specialization(uint32_t depth)
{
    return spirv(formatted("%%s0 = OpSpecConstant %%t0 1 %s", chain("%s# = OpSpecConstantOp %t0 IAdd %s~ %s0 ", depth)),
                 formatted("OpStore %%p0 %%s%u", depth));
}

void spirv_fits(void **state)
{
    (void)state;
    assert_stops_near(spirv_ifs, LIMIT_CONTROL_DEPTH);
    assert_stops_near(spirv_loops, LIMIT_CONTROL_DEPTH);
    assert_stops_near(spirv_switches, LIMIT_CONTROL_DEPTH);
    assert_stops_near(spirv_types, LIMIT_TYPE_DEPTH);
    const char *links = "OpBranch %l# %l# = OpLabel %v# = OpIMul %t0 %v~ %v~ %p# = OpCopyObject %wp %p~ ";
    const char *code = formatted("%s OpStore %%p%u %%v%u", chain(links, LONG), LONG, LONG);
    assert_int_equal(on_small_stack(spirv("", code)), WEFT_OK);
    on_small_stack(spirv_specialization(LIMIT_EXPRESSION_DEPTH - SLACK));
    on_small_stack(spirv_specialization(LONG));
}

static weft_source dxbc(const char *code, const char *subroutines)
{
    return dxbc_source(formatted("cs_5_0; dcl_uav_raw u0; dcl_temps 1; dcl_thread_group 1, 1, 1;"
                                 "ld_raw r0.x, l(0), u0.x; %s store_raw u0.x, l(0), r0.x; ret; %s",
                                 code, subroutines));
}

#define DXBC_STEP "imul null, r0.x, r0.x, r0.x;"

static weft_source dxbc_ifs(uint32_t depth)
{
    return dxbc(nest("if_nz r0.x;" DXBC_STEP, "", "else; not r0.x, r0.x; endif;", depth), "");
}

static weft_source dxbc_loops(uint32_t depth)
{
    return dxbc(nest("loop;" DXBC_STEP, "retc_z r0.x;", "breakc_z r0.x; endloop;", depth), "");
}

static weft_source dxbc_switches(uint32_t depth)
{
    return dxbc(nest("switch r0.x; case l(1);" DXBC_STEP "default;", "", "break; endswitch;", depth), "");
}

static weft_source dxbc_calls(uint32_t depth)
{
    return dxbc("call l0;", formatted("%s label l%u; ret", chain("label l~;" DXBC_STEP "call l#; ret;", depth), depth));
}

void dxbc_fits(void **state)
{
    (void)state;
    assert_stops_near(dxbc_ifs, LIMIT_SYNTAX_DEPTH);
    assert_stops_near(dxbc_loops, LIMIT_SYNTAX_DEPTH);
    assert_stops_near(dxbc_switches, LIMIT_SYNTAX_DEPTH);
    assert_stops_near(dxbc_calls, LIMIT_SYNTAX_DEPTH);
    assert_int_equal(on_small_stack(dxbc(repeated(DXBC_STEP, LONG / 3), "")), WEFT_OK);
}

#define PUT(words, ...) put(words, (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))
#define COMPARE_S4 0xbf068104u  /* s_cmp_eq_u32 s4, 1 */
#define SQUARE_S4 0x93040404u   /* s_mul_i32 s4, s4, s4 */
#define SQUARE_V1 0x16020301u   /* v_mul_u32_u24 v1, v1, v1 */
#define COMPARE_V1 0x7d820300u  /* v_cmp_lt_u32 vcc_lo, v0, v1 */
#define NARROW_EXEC 0x877e6a7eu /* s_and_b32 exec_lo, exec_lo, vcc_lo */
#define IF_SCC 0xbf850000u      /* s_cbranch_scc1 */
#define IF_NO_LANE 0xbf880000u  /* s_cbranch_execz */
#define IF_ANY_LANE 0xbf890000u /* s_cbranch_execnz */
#define CALL 0xbb060000u        /* s_call_b64 s[6:7] */
#define RETURN 0xbe802006u      /* s_setpc_b64 s[6:7] */

static void put(Words *words, const uint32_t *more, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *array_add(scratch_arena(), words) = more[i];
}

/* The code finds words of the buffer in s4 and v1, and both go back to it. */
static weft_source rdna(const Words *code)
{
    Words all = {0};
    PUT(&all, 0xf4200100, 0xfa000000, 0xe0301000, 0x80000100);
    put(&all, code->items, code->count);
    PUT(&all, 0x3a020204, 0xe0701000, 0x80000100, 0xbf810000);
    return rdna_source(all.items, all.count, 0);
}

/* Three words open or close each level. A branch's distance counts from the word after it. */
static weft_source rdna_ifs(uint32_t depth)
{
    Words code = {0};
    for (uint32_t i = depth; i--;)
        PUT(&code, SQUARE_S4, COMPARE_S4, IF_SCC | (4 * i + 1));
    for (uint32_t i = 0; i < depth; i++)
        PUT(&code, SQUARE_V1);
    return rdna(&code);
}

static weft_source rdna_masked_ifs(uint32_t depth)
{
    Words code = {0};
    for (uint32_t i = depth; i--;)
        PUT(&code, SQUARE_V1, COMPARE_V1, NARROW_EXEC, IF_NO_LANE | (5 * i + 1));
    for (uint32_t i = 0; i < depth; i++)
        PUT(&code, SQUARE_V1);
    return rdna(&code);
}

static weft_source rdna_loops_of(uint32_t step, uint32_t test, uint32_t branch, uint32_t depth)
{
    Words code = {0};
    for (uint32_t i = 0; i < depth; i++)
        PUT(&code, step);
    for (uint32_t i = 1; i <= depth; i++)
        PUT(&code, test, branch | (uint16_t)(0 - 3 * i));
    return rdna(&code);
}

static weft_source rdna_loops(uint32_t depth)
{
    return rdna_loops_of(SQUARE_S4, COMPARE_S4, IF_SCC, depth);
}

static weft_source rdna_masked_loops(uint32_t depth)
{
    return rdna_loops_of(SQUARE_V1, 0x7da20300 /* v_cmpx_lt_u32 v0, v1 */, IF_ANY_LANE, depth);
}

static weft_source rdna_calls(uint32_t depth)
{
    Words code = {0};
    for (uint32_t i = 0; i < depth; i++)
        PUT(&code, CALL | 1, RETURN, SQUARE_V1);
    code.items[1] = 0xbf810000; /* The outermost has nowhere to return to. */
    return rdna(&code);
}

void rdna_nesting_fits(void **state)
{
    (void)state;
    assert_stops_near(rdna_calls, LIMIT_CALL_DEPTH);
    assert_stops_near(rdna_ifs, LIMIT_CONTROL_DEPTH);
    assert_int_equal(on_small_stack(rdna_masked_ifs(IS_STACK_PROMISED ? LIMIT_CONTROL_DEPTH - SLACK : 100)), WEFT_OK);
    /* Loops this short reach the limit on growth first. */
    uint32_t loops = IS_STACK_PROMISED ? LIMIT_CONTROL_DEPTH / 2 - SLACK : 100;
    assert_int_equal(on_small_stack(rdna_loops(loops)), WEFT_OK);
    assert_int_equal(on_small_stack(rdna_masked_loops(loops)), WEFT_OK);
    assert_int_equal(on_small_stack(rdna_loops(LIMIT_CONTROL_DEPTH + SLACK)), WEFT_LIMIT);
}

/* The passes follow values, masks and addresses back to where they came from. */
void long_chains_in_rdna_take_no_stack(void **state)
{
    (void)state;
    static const uint32_t links[][3] = {
        {SQUARE_V1},
        {SQUARE_S4},
        {SQUARE_V1, COMPARE_V1, NARROW_EXEC},
        {0x80048404 /* s_add_u32 s4, s4, 4 */},
        {0xf4200100, 0x08000000 /* s_buffer_load_dword s4, s[0:3], s4 */},
        {0xbf820000 /* s_branch 0 */},
        {COMPARE_S4, IF_SCC | 1, SQUARE_S4},
    };
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        Words code = {0};
        while (code.count < LONG)
            put(&code, links[i], 1u + !!links[i][1] + !!links[i][2]);
        assert_int_equal(on_small_stack(rdna(&code)), WEFT_OK);
    }
}
