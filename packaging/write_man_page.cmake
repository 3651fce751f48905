# Fills the man page with the program's own --help, so that the two cannot differ.
execute_process(COMMAND ${COMPILER} --help OUTPUT_VARIABLE HELP COMMAND_ERROR_IS_FATAL ANY)
string(FIND "${HELP}" "\n\n" usage_end)
string(SUBSTRING "${HELP}" ${usage_end} -1 HELP)
string(REPLACE "\\" "\\e" HELP "${HELP}")

# Headings end in a colon, and two spaces or more set an option apart from its meaning.
string(REGEX REPLACE "\n\n([^\n]+):" "\n.SS \\1" HELP "${HELP}")
string(REGEX REPLACE "\n   +" "  " HELP "${HELP}")
string(REGEX REPLACE "\n  (([^ \n]+ )+) +([^\n]+)" "\n.TP\n.B \\1\n\\3" HELP "${HELP}")
string(REPLACE "\n  " "\n" HELP "${HELP}")

string(REPLACE "-" "\\-" HELP "${HELP}")
string(STRIP "${HELP}" HELP)
configure_file(${CMAKE_CURRENT_LIST_DIR}/brisk65.1.in brisk65.1 @ONLY)
