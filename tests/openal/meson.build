executable('threads', 'threads.c', dependencies: [openal_dep, threads_dep])
