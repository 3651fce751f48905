add_component(ir fmt::fmt ${GMPXX} ${GMP})
