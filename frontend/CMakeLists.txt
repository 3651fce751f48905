add_component(frontend brisk_ir)
