add_component(ir Boost::headers fmt::fmt ${GMPXX} ${GMP})
add_lexer(brisk_ir ir_lexer)
add_parser(brisk_ir ir_parser)
