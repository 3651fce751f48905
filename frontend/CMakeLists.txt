add_component(frontend brisk_ir)
add_lexer(brisk_frontend c_lexer)
embed_files(built_in_headers include/*.h)
add_parser(brisk_frontend c_parser)
