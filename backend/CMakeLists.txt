add_component(backend brisk_transform)
embed_files(runtime_sources runtime/*.s)
