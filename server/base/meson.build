server_sources += files('atomic_file.c', 'log.c', 'ring.c')
