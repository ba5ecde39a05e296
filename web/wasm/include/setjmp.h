/* wasi-libc has no setjmp. The library's one use of it is served by a JavaScript exception: see npm/host.js. */
#ifndef WEFT_WASM_SETJMP_H
#define WEFT_WASM_SETJMP_H

typedef char jmp_buf[1];

void host_catch(void (*work)(void *argument), void *argument);
_Noreturn void host_throw(void);

#define CALL_UNTIL_LONGJMP(escape, work, argument) ((void)(escape), host_catch(work, argument))
#define longjmp(escape, value) host_throw()

#endif
