# Fills the man page with the program's own --help, so that the two cannot differ.
execute_process(COMMAND ${COMPILER} --help OUTPUT_VARIABLE HELP COMMAND_ERROR_IS_FATAL ANY)
string(FIND "${HELP}" "\n\n" usage_end)
math(EXPR options_start "${usage_end} + 2")
string(SUBSTRING "${HELP}" ${options_start} -1 HELP)
string(REPLACE "\\" "\\e" HELP "${HELP}")
string(REPLACE "-" "\\-" HELP "${HELP}")
configure_file(${CMAKE_CURRENT_LIST_DIR}/brisk65.1.in brisk65.1 @ONLY)
