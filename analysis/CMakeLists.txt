add_component(analysis brisk_ir)
