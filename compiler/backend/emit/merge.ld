/* Turns the runtime's thousands of sections into a few, which halves the time of each link. */
SECTIONS {
  .text 0 : { *(.text .text.*) }
  .rodata 0 : { *(.rodata .rodata.*) }
  .data.rel.ro 0 : { *(.data.rel.ro .data.rel.ro.*) }
  .gcc_except_table 0 : { *(.gcc_except_table .gcc_except_table.*) }
  /DISCARD/ : { *(.llvmbc .llvmcmd .llvm_addrsig) }
}
