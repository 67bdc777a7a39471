/* Defines a function from instructions in Intel's syntax. */
#define FUNCTION(name, code)                                                                                           \
    __asm__(".intel_syntax noprefix; .text; .type " #name ", @function; " #name ": .cfi_startproc; " code              \
            "; .cfi_endproc; .size " #name ", . - " #name "; .att_syntax");
