server_sources += files('atomic_file.c', 'heap.c', 'log.c', 'ring.c', 'table.c')
