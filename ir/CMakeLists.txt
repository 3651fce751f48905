add_component(ir fmt::fmt ${GMPXX} ${GMP})
add_lexer(brisk_ir ir_lexer)
add_parser(brisk_ir ir_parser)
